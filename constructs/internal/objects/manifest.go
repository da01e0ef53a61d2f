package objects

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
)

const manifestType = "kubernetes_manifest"

// providersComputedFields is the default of computed_fields, which setting that replaces.
var providersComputedFields = []string{"metadata.annotations", "metadata.labels"}

// asManifest is the form of every object but a Secret.
type asManifest struct {
	*Resource
	circumstances manifest.Circumstances
	// existing looks for the object to adopt, and version replaces a Job. Either may be nil.
	existing, version *block.Block
}

func newManifest(owner constructs.Construct, r *Resource, props Props) *asManifest {
	m, attributes := &asManifest{Resource: r, circumstances: props.Circumstances}, map[string]any{"manifest": r.Object}
	if len(props.ComputedFields) > 0 {
		attributes["computed_fields"] = slices.Concat(providersComputedFields, props.ComputedFields)
	}
	if props.Force || props.Adopt {
		attributes["field_manager.force_conflicts"] = true
	}
	r.Editable = block.NewEditable(owner, synth.MainID, block.Props{
		Type: manifestType, Provider: r.cluster.Provider, DependsOn: props.DependsOn, Attributes: attributes,
	}, "manifest", "computed_fields")
	r.cluster.HasManifests = true
	if props.Adopt {
		m.existing = block.NewDataSource(owner, "existing", block.Props{Type: "kubernetes_resources", Provider: r.cluster.Provider, Unordered: true})
	}
	if r.Object.IsJob() {
		m.version = block.NewData(owner, "version", block.Props{Unordered: true})
	}
	if r.Object.Is("", "Namespace") {
		r.cluster.namespaces = append(r.cluster.namespaces, r)
	}
	if r.Object.HasTTL() {
		synth.Warn(owner, "spec.ttlSecondsAfterFinished", "is dropped, since every apply would run a Job again once it has been cleaned up")
	}
	// Of the built-in groups, only autoscaling has a version after v1.
	if group, version := kinds.SplitAPIVersion(r.Object.Text("apiVersion")); version != "v1" || !kinds.IsBuiltInGroup(group) || group == "autoscaling" {
		now := block.NewLateLocal(owner, "api-version-now", func(*synth.Output) any { return cmp.Or(r.given("apiVersion"), "") })
		block.KeepFirst(owner, "api-version", r.Editable, now,
			"its apiVersion has changed, for which the provider would delete it and create it again. To keep it, deploy once with Forget in its Options, and then with Adopt. "+
				"In place of Forget, you can run terraform state rm on this resource and on its terraform_data that has api-version in its name.")
	}
	return m
}

func (m *asManifest) attribute(key string) string {
	return "manifest." + strings.Join(identityPaths[key], ".")
}

// ForWait implements waits.Object.
func (m *asManifest) ForWait(*synth.Output) tf.Expr { return m.Editable.Block.Address() }

func (m *asManifest) write(out *synth.Output, written block.Written) {
	attributes := out.Block(m.Editable.Block.Address())
	maps.Copy(attributes, tf.Members(m.Editable.Given()))
	m.complete(out, attributes)
	if m.existing != nil {
		m.writeAdoption(out, written)
	}
	if m.version != nil {
		m.version.Write(out, map[string]any{"input": tf.Exprf("sha256(jsonencode(%s))", m.local(out, "version", manifest.Object(tf.Members(m.given())).JobVersion()))})
		synth.Append(tf.Child(attributes, "lifecycle"), "replace_triggered_by", string(m.version.Address()))
	}
}

// complete does nothing where an override has made the manifest, or computed_fields, an expression.
func (m *asManifest) complete(out *synth.Output, attributes map[string]any) {
	members, isObject := attributes["manifest"].(map[string]any)
	computed, isList := attributes["computed_fields"].([]any)
	if !isObject || !isList && attributes["computed_fields"] != nil {
		return
	}
	object, paths := manifest.Object(members), providersComputedFields
	if isList {
		paths = lists.Map(computed, func(path any) string { return fmt.Sprint(path) })
	}
	completion := object.Complete(paths, m.localName("as-given"), m.circumstances)
	if completion.ReadsGiven {
		m.local(out, "as-given", m.given())
	}
	if len(completion.Computed) > 0 {
		attributes["computed_fields"] = slices.Concat(paths, completion.Computed)
	}
}

// writeAdoption looks for the object first, since a plain import fails if there is none.
func (m *asManifest) writeAdoption(out *synth.Output, written block.Written) {
	identity := map[string]any{}
	for key := range identityPaths {
		identity[key] = m.sent(written, key)
	}
	// A namespace that is nil is left out of the local.
	own := m.local(out, "identity", identity)
	m.existing.Write(out, map[string]any{
		"api_version": own + ".api_version", "kind": own + ".kind", "namespace": tf.Exprf(`lookup(%s, "namespace", null)`, own),
		"field_selector": tf.Exprf(`format("metadata.name=%%s", %s.name)`, own),
	})
	m.Editable.Block.Import(out, tf.Exprf("length(%s.objects) > 0", m.existing.Address()),
		tf.Exprf(`join(",", [for key, value in %s : format("%%s=%%s", replace(key, "api_version", "apiVersion"), value)])`, own))
}
