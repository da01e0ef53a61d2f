package kube

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// providersComputedFields is the default of computed_fields, which setting that replaces.
var providersComputedFields = []string{"metadata.annotations", "metadata.labels"}

// managedObject is a kubernetes_manifest of ours.
type managedObject struct {
	resource *tf.Rewritten
	// object is the manifest before the user's overrides of the resource, and before it is completed.
	object  manifest.Object
	cluster *Cluster
	hasWait bool
}

func newManagedObject(self constructs.Construct, object manifest.Object, props ManifestProps) *managedObject {
	o := &managedObject{object: object, cluster: clusterOf(self, props.Cluster)}
	attributes := map[string]any{"manifest": map[string]any(object)}
	if len(props.ComputedFields) > 0 {
		attributes["computed_fields"] = slices.Concat(providersComputedFields, props.ComputedFields)
	}
	o.resource = tf.NewRewritten(self, tf.MainID, tf.Block{
		Type:       "kubernetes_manifest",
		Provider:   o.cluster.provider,
		DependsOn:  props.DependsOn,
		Attributes: attributes,
	}, []string{"manifest", "computed_fields"}, o.rewrite)
	if object.Is("", "Namespace") {
		o.cluster.namespaces = append(o.cluster.namespaces, o)
	}
	tf.AddClaims(self, o.claims)
	return o
}

func (o *managedObject) claims() []tf.Claim {
	written, exists := tf.ReadBack(o.resource)
	given := manifest.Object(o.resource.Given())
	spelling := func(path ...string) string {
		return tf.Spelling(o.resource, given.Text(append([]string{"manifest"}, path...)...))
	}
	if !exists || spelling("metadata", "name") == "" {
		return nil
	}
	group, _ := kinds.SplitAPIVersion(spelling("apiVersion"))
	return []tf.Claim{{
		Key:     []string{"object", written.Provider(), group, spelling("kind"), spelling("metadata", "namespace"), spelling("metadata", "name")},
		Problem: "both create " + describe(o.object) + "; keep one, and read the object elsewhere with its accessors or with NewStatus",
	}}
}

// followNamespace runs at synth, since the Namespace may be declared after its objects.
func (o *managedObject) followNamespace(attributes map[string]any) {
	own := tf.Spelling(o.resource, manifest.Object(attributes).Text("manifest", "metadata", "namespace"))
	for _, namespace := range o.cluster.namespaces {
		if own == tf.Spelling(o.resource, namespace.object.Text("metadata", "name")) {
			attributes["depends_on"] = []string{string(tf.ResourceRef(namespace.resource))}
		}
	}
}

// rewrite runs at synth, since an override of the resource may change what the manifest needs.
func (o *managedObject) rewrite(attributes map[string]any) (locals map[string]any) {
	o.followNamespace(attributes)
	completion := o.complete(attributes)
	if completion.ReadsGiven || completion.Changed && o.hasWait {
		return map[string]any{o.givenLocal(): o.resource.Given()["manifest"]}
	}
	return nil
}

// complete does nothing where an override has made the manifest, or computed_fields, an expression.
func (o *managedObject) complete(attributes map[string]any) manifest.Completion {
	object, isObject := attributes["manifest"].(map[string]any)
	computed, isList := attributes["computed_fields"].([]any)
	if !isObject || !isList && attributes["computed_fields"] != nil {
		return manifest.Completion{}
	}
	paths := providersComputedFields
	if isList {
		paths = mapped(computed, func(path any) string { return fmt.Sprint(path) })
	}
	completion := manifest.Object(object).Complete(paths, tf.Exprf("local.%s", o.givenLocal()))
	if len(completion.Computed) > 0 {
		attributes["computed_fields"] = slices.Concat(paths, completion.Computed)
	}
	return completion
}

func (o *managedObject) givenLocal() string { return *o.resource.FriendlyUniqueId() + "_as-given" }

// givenManifest names the manifest as it was before it was completed. It must not be called before the synth.
func (o *managedObject) givenManifest() tf.Expr {
	if o.complete(o.resource.Given()).Changed {
		return tf.Exprf("local.%s", o.givenLocal())
	}
	return o.sentManifest()
}

func (o *managedObject) sentManifest() tf.Expr { return tf.ResourceRef(o.resource) + ".manifest" }

// describe names an object in a message.
func describe(object manifest.Object) string {
	kind := object.Text("kind")
	if group, _ := kinds.SplitAPIVersion(object.Text("apiVersion")); !kinds.IsBuiltInGroup(group) {
		kind += "." + group
	}
	return kind + " " + strings.TrimPrefix(object.Text("metadata", "namespace")+"/"+object.Text("metadata", "name"), "/")
}
