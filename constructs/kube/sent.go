package kube

import (
	"fmt"
	"slices"

	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// write completes the manifest only now, since an override of the resource may change what it needs.
func (o *managedObject) write(out *synth.Output) {
	b := o.resource.Block
	if !o.resource.IsWritten(out) {
		return
	}
	attributes := o.resource.Given().(map[string]any)
	if o.object.Is("", "Secret") {
		var err error
		if attributes, err = manifest.Object(tf.Members(attributes["manifest"])).AsTypedSecret(); err != nil {
			synth.Refuse(o.resource, describe(o.object), "%v", err)
		}
	} else {
		o.complete(out, attributes)
	}
	o.resource.Put(out, attributes)
	o.cluster.followNamespace(out, b, o.spelling(protocol.KeyNamespace))
	if o.existing != nil {
		o.writeAdoption(out)
	}
	if o.version != nil {
		given, _ := o.resource.Given("manifest").(map[string]any)
		o.version.Write(out, map[string]any{"input": tf.Exprf("sha256(jsonencode(%s))", o.local(out, "version", manifest.Object(given).JobVersion()))})
		synth.Append(tf.Child(out.Block(b.Address()), "lifecycle"), "replace_triggered_by", string(o.version.Address()))
	}
}

// forWait gives a Secret's resource its manifest, by which the wait tells that an edit may change a value.
func (o *managedObject) forWait(out *synth.Output) tf.Expr {
	address := o.resource.Block.Address()
	if !o.object.Is("", "Secret") {
		return address
	}
	return tf.Exprf("{manifest = %s, metadata = %s.metadata}", o.local(out, "as-given", o.resource.Given("manifest")), address)
}

func (o *managedObject) localName(suffix string) tf.Expr {
	return tf.Exprf("local.%s_%s", o.resource.Block.Name(), suffix)
}

func (o *managedObject) local(out *synth.Output, suffix string, encoded any) tf.Expr {
	out.Local(o.localName(suffix), encoded)
	return o.localName(suffix)
}

// complete does nothing where an override has made the manifest, or computed_fields, an expression.
func (o *managedObject) complete(out *synth.Output, attributes map[string]any) {
	members, isObject := attributes["manifest"].(map[string]any)
	computed, isList := attributes["computed_fields"].([]any)
	if !isObject || !isList && attributes["computed_fields"] != nil {
		return
	}
	object, paths := manifest.Object(members), providersComputedFields
	if isList {
		paths = mapped(computed, func(path any) string { return fmt.Sprint(path) })
	}
	completion := object.Complete(paths, o.localName("as-given"), o.circumstances)
	if completion.ReadsGiven {
		o.local(out, "as-given", o.resource.Given("manifest"))
	}
	if len(completion.Computed) > 0 {
		attributes["computed_fields"] = slices.Concat(paths, completion.Computed)
	}
}

// writeAdoption looks for the object first, since a plain import fails if there is none.
func (o *managedObject) writeAdoption(out *synth.Output) {
	identity := map[string]any{}
	for key, path := range identityPaths {
		identity[key] = o.resource.Given(append([]string{"manifest"}, path...)...)
	}
	// A namespace that is nil is left out of the local.
	own := o.local(out, "identity", identity)
	o.existing.Write(out, map[string]any{
		"api_version": own + ".api_version", "kind": own + ".kind", "namespace": tf.Exprf(`lookup(%s, "namespace", null)`, own),
		"field_selector": tf.Exprf(`format("metadata.name=%%s", %s.name)`, own),
	})
	o.resource.Block.Import(out, tf.Exprf("length(%s.objects) > 0", o.existing.Address()),
		tf.Exprf(`join(",", [for key, value in %s : format("%%s=%%s", replace(key, "api_version", "apiVersion"), value)])`, own))
}
