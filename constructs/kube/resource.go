package kube

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/external/protocol"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// providersComputedFields is the default of computed_fields, which setting that replaces.
var providersComputedFields = []string{"metadata.annotations", "metadata.labels"}

// managedObject is a kubernetes_manifest of ours.
type managedObject struct {
	resource *block.Editable
	// object is the manifest before the user's overrides of the resource.
	object  manifest.Object
	cluster *Cluster
}

func newManagedObject(owner constructs.Construct, object manifest.Object, props ManifestProps) *managedObject {
	o := &managedObject{object: object, cluster: clusterOf(owner, props.Cluster)}
	attributes := map[string]any{"manifest": map[string]any(object)}
	if len(props.ComputedFields) > 0 {
		attributes["computed_fields"] = slices.Concat(providersComputedFields, props.ComputedFields)
	}
	o.resource = block.NewEditable(owner, synth.MainID, block.Props{
		Type: "kubernetes_manifest", Provider: o.cluster.provider, DependsOn: props.DependsOn, Attributes: attributes,
	}, "manifest", "computed_fields")
	if object.Is("", "Namespace") {
		o.cluster.namespaces = append(o.cluster.namespaces, o)
	}
	block.AddClaims(owner, o.resource, o.claims)
	return o
}

// identityPaths has the place in a manifest of each query key that says which object it is.
var identityPaths = map[string][]string{
	protocol.KeyAPIVersion: {"apiVersion"}, protocol.KeyKind: {"kind"},
	protocol.KeyNamespace: {"metadata", "namespace"}, protocol.KeyName: {"metadata", "name"},
}

// identity returns one of those as the user's overrides leave it, and whether they have changed it. What only
// Terraform can work out comes back as an expression's token.
func (o *managedObject) identity(key string) (text string, overridden bool) {
	path := identityPaths[key]
	value, original := o.resource.Given(append([]string{"manifest"}, path...)...), o.object.Text(path...)
	_, hasMetadata := o.resource.Given("manifest", "metadata").(map[string]any)
	switch text, isText := value.(string); {
	case isText && text == tf.Escape(original), value == nil && hasMetadata && original == "":
		return original, false
	case isText && tf.IsLiteral(text), value == nil && hasMetadata:
		return text, true
	}
	return tf.TokenOf(o.identityRef(key)), true
}

func (o *managedObject) identityRef(key string) tf.Expr {
	return tf.Exprf("try(%s.manifest.%s, null)", o.resource.Block.Address(), strings.Join(identityPaths[key], "."))
}

// spelling is the same for two objects only if that part of their identities is.
func (o *managedObject) spelling(key string) string {
	return block.Spelling(o.resource, o.resource.Given(append([]string{"manifest"}, identityPaths[key]...)...))
}

func (o *managedObject) claims(written block.Written) []synth.Claim {
	if o.spelling(protocol.KeyName) == "" {
		return nil
	}
	group, _ := kinds.SplitAPIVersion(o.spelling(protocol.KeyAPIVersion))
	return []synth.Claim{{
		Key:     []string{"object", written.Provider(), group, o.spelling(protocol.KeyKind), o.spelling(protocol.KeyNamespace), o.spelling(protocol.KeyName)},
		Problem: "both create " + describe(o.object) + "; keep one, and read the object elsewhere with its accessors or with NewStatus",
	}}
}

// sentObject is a managedObject as one step of the synth has written it.
type sentObject struct {
	*managedObject
	block *block.Block
	// asGiven names the manifest before it was completed.
	asGiven tf.Expr
	// overridden has each key of its identity that an override has changed.
	overridden map[string]string
}

func (o *sentObject) manifest() tf.Expr { return o.block.Address() + ".manifest" }

// write completes the manifest only now, since an override of the resource may change what it needs.
func (o *managedObject) write(out *synth.Output, hasWait bool) *sentObject {
	sent := &sentObject{managedObject: o, block: o.resource.Block, overridden: map[string]string{}}
	for key := range identityPaths {
		if text, overridden := o.identity(key); overridden {
			sent.overridden[key] = text
		}
	}
	attributes, givenLocal := o.resource.Given().(map[string]any), tf.Exprf("local.%s_as-given", sent.block.Name())
	completion := complete(attributes, givenLocal)
	if sent.asGiven = sent.manifest(); !o.resource.Put(out, attributes) {
		return sent
	}
	if completion.ReadsGiven || completion.Changed && hasWait {
		sent.asGiven = givenLocal
		out.Local(givenLocal, o.resource.Given("manifest"))
	}
	own := o.spelling(protocol.KeyNamespace)
	for _, namespace := range o.cluster.namespaces {
		if own == namespace.spelling(protocol.KeyName) {
			sent.block.Follow(out, namespace.resource.Block)
		}
	}
	return sent
}

// complete does nothing where an override has made the manifest, or computed_fields, an expression.
func complete(attributes map[string]any, given tf.Expr) manifest.Completion {
	object, isObject := attributes["manifest"].(map[string]any)
	computed, isList := attributes["computed_fields"].([]any)
	if !isObject || !isList && attributes["computed_fields"] != nil {
		return manifest.Completion{}
	}
	paths := providersComputedFields
	if isList {
		paths = mapped(computed, func(path any) string { return fmt.Sprint(path) })
	}
	completion := manifest.Object(object).Complete(paths, given)
	if len(completion.Computed) > 0 {
		attributes["computed_fields"] = slices.Concat(paths, completion.Computed)
	}
	return completion
}

// describe names an object in a message.
func describe(object manifest.Object) string {
	kind := object.Text("kind")
	if group, _ := kinds.SplitAPIVersion(object.Text("apiVersion")); !kinds.IsBuiltInGroup(group) {
		kind += "." + group
	}
	return kind + " " + strings.TrimPrefix(object.Text("metadata", "namespace")+"/"+object.Text("metadata", "name"), "/")
}
