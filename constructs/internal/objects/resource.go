// Package objects writes the resource of each Kubernetes object, and reads sets of objects from files.
package objects

import (
	"cmp"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/constructs/internal/waits"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Cluster is what the objects of one cluster share.
type Cluster struct {
	waits.Connection
	Provider cdktf.TerraformProvider
	// HasManifests says that a plan will need the cluster to exist.
	HasManifests bool
	namespaces   []*Resource
}

// Props says how an object is managed. The fields but the last two are those of kube.ManifestProps.
type Props struct {
	ComputedFields []string
	Force, Adopt   bool
	MovedFrom      string
	DependsOn      []cdktf.ITerraformDependable
	manifest.Circumstances
	// Typed has more attributes of a Secret's resource.
	Typed map[string]any
}

// Resource is what creates an object.
type Resource struct {
	form
	Editable *block.Editable
	// Object is the manifest before the user's overrides of the resource.
	Object  manifest.Object
	cluster *Cluster
}

// form is a type of resource that an object is sent as.
type form interface {
	// write is called only at synth, since an override of the resource may change what it needs.
	write(*synth.Output, block.Written)
	// attribute names the part of the resource that has a key of identityPaths.
	attribute(key string) string
	ForWait(*synth.Output) tf.Expr
}

// New adds the resource, as the main block of owner. It comes after its Namespace, if the stack creates that.
func (c *Cluster) New(owner constructs.Construct, object manifest.Object, props Props) *Resource {
	r := &Resource{Object: object, cluster: c}
	if object.Is("", "Secret") {
		r.form = newSecret(owner, r, props)
	} else {
		r.form = newManifest(owner, r, props)
	}
	synth.Write(owner, func(out *synth.Output) {
		if written := block.WrittenOf(out, r.Editable); r.Editable.Block.IsWritten(out) {
			r.write(out, written)
			for _, namespace := range c.namespaces {
				if r.spelling(written, protocol.KeyNamespace) == namespace.spelling(block.WrittenOf(out, namespace.Editable), protocol.KeyName) {
					r.Editable.Block.Follow(out, namespace.Editable.Block)
				}
			}
		}
	})
	block.MoveFrom(owner, props.MovedFrom)
	identity := func(written block.Written) block.Identity {
		return c.identity(func(key string) string { return r.spelling(written, key) })
	}
	block.Identify(owner, func(out *synth.Output) block.Identity { return identity(block.WrittenOf(out, r.Editable)) })
	block.AddClaims(owner, r.Editable, func(written block.Written) []synth.Claim {
		if parts := identity(written).Parts; parts != nil {
			problem := "both create " + object.String() + "; keep one, and read the object elsewhere with its accessors or with NewStatus"
			return []synth.Claim{{Key: append([]string{"object", written.Provider()}, parts...), Problem: problem}}
		}
		return nil
	})
	return r
}

// Forget drops from the state the object that a construct of that id in scope would create, and leaves it in the cluster.
func (c *Cluster) Forget(scope constructs.Construct, id string, object manifest.Object) {
	identity := c.identity(func(key string) string { return block.Spelling(scope, object.Text(identityPaths[key]...)) })
	// A Secret may be either, and an address that the state lacks does no harm.
	for _, resourceType := range []string{manifestType, secretType} {
		block.Forget(scope, resourceType, id, synth.MainID)
		block.ForgetIdentity(scope, resourceType, identity)
	}
}

// identityPaths has the place in a manifest of each query key that says which object it is.
var identityPaths = map[string][]string{
	protocol.KeyAPIVersion: {"apiVersion"}, protocol.KeyKind: {"kind"},
	protocol.KeyNamespace: {"metadata", "namespace"}, protocol.KeyName: {"metadata", "name"},
}

func (c *Cluster) identity(spelling func(key string) string) block.Identity {
	if spelling(protocol.KeyName) == "" {
		return block.Identity{}
	}
	return c.Identity(spelling(protocol.KeyKind), spelling(protocol.KeyNamespace), spelling(protocol.KeyName), manifest.CustomGroup(spelling(protocol.KeyAPIVersion)))
}

// given returns a part of the manifest, with the user's overrides.
func (r *Resource) given(path ...string) any {
	return r.Editable.Given(append([]string{"manifest"}, path...)...)
}

// sent returns the value of a key of identityPaths. A Secret's metadata may also be overridden outside its manifest.
func (r *Resource) sent(written block.Written, key string) any {
	return cmp.Or(written.Member(identityPaths[key]...), r.given(identityPaths[key]...))
}

func (r *Resource) spelling(written block.Written, key string) string {
	return block.Spelling(r.Editable, r.sent(written, key))
}

// Identity returns the value of a key of identityPaths, with the overrides that have been made so far.
func (r *Resource) Identity(key string) *string { return new(r.identity(key)) }

// Overridden implements waits.Object.
func (r *Resource) Overridden() map[string]string {
	changed := map[string]string{}
	for key := range identityPaths {
		if text := r.identity(key); text != r.Object.Text(identityPaths[key]...) {
			changed[key] = text
		}
	}
	return changed
}

// identity returns an expression's token for what only Terraform can work out.
func (r *Resource) identity(key string) string {
	value, original := r.given(identityPaths[key]...), r.Object.Text(identityPaths[key]...)
	_, hasMetadata := r.given("metadata").(map[string]any)
	// Each escape gives a number's token a new text, so the two are compared as Terraform will see them.
	switch text, isText := value.(string); {
	case isText && tf.ResolveTokens(r.Editable, text) == tf.ResolveTokens(r.Editable, tf.Escape(original)), value == nil && hasMetadata && original == "":
		return original
	case isText && tf.IsLiteral(text), value == nil && hasMetadata:
		return text
	}
	return tf.TokenOf(tf.Exprf("try(%s.%s, null)", r.Editable.Block.Address(), r.attribute(key)))
}

// local writes an encoded value as a local that is named after the resource.
func (r *Resource) local(out *synth.Output, suffix string, encoded any) tf.Expr {
	out.Local(r.localName(suffix), encoded)
	return r.localName(suffix)
}

func (r *Resource) localName(suffix string) tf.Expr {
	return tf.Exprf("local.%s_%s", r.Editable.Block.Name(), suffix)
}
