// Package helm writes the helm_release of a chart or of plain files, with its guards.
package helm

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/constructs/internal/waits"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Release is one of kube.Release. Start comes first, then AddChart or AddFiles, and then Guard.
type Release struct {
	Owner           constructs.Construct
	Connection      *waits.Connection
	Provider        cdktf.TerraformProvider
	Name, Namespace string
	// Adopt and NoProvisioner are the props of those names.
	Adopt, NoProvisioner bool
	DependsOn            []cdktf.ITerraformDependable

	// Resource is the main helm_release.
	Resource cdktf.TerraformResource
	// Moving has the annotations that can move an address, each under its path.
	Moving map[string]any
	// claim comes before each helm_release.
	claim *block.Block
}

func (r *Release) query(timeout string) waits.Query {
	q := waits.NewQuery()
	q.Set("Name", protocol.KeyRelease, r.Name)
	q.Set("Namespace", protocol.KeyNamespace, r.Namespace)
	q.Set("Wait.Timeout", protocol.KeyTimeout, timeout)
	return q
}

// Start calls modules/release/claim, which keeps another's release from being taken over.
func (r *Release) Start(timeout string) {
	if !tf.HasToken(r.Namespace) && len(content.IsDNS1123Label(r.Namespace)) > 0 {
		synth.Refuse(r.Owner, "Namespace", "%q is not a namespace: use up to 63 letters, digits and hyphens", r.Namespace)
	}
	query := r.Connection.Query(block.NewLocal(r.Owner, "claim-query", r.query(timeout).Values).Ref)
	r.Moving, r.claim = map[string]any{}, block.NewModule(r.Owner, "claim", "release/claim", block.Props{DependsOn: r.DependsOn, Attributes: map[string]any{
		"program": r.Connection.Program, "query": query, "adopt": r.Adopt, "provisioner": !r.NoProvisioner,
	}})
}

// Guard refuses another's release, and adds the wait at destroy. That keeps all that the release comes after, and all that
// its values name, until its objects are gone.
func (r *Release) Guard(timeout string) {
	block.Ignore(r.Resource, "replace")
	block.AddPostcondition(r.Owner, r.Resource, block.Precondition{
		Holds:   tf.Exprf("!%s.is_taken || self.replace != true", r.claim.Address()),
		Message: "the release " + r.Namespace + "/" + r.Name + " exists, and this state did not install it. To take it over, set Adopt. Otherwise change the Name.",
	})
	if r.NoProvisioner {
		return
	}
	q := r.query(timeout)
	q.Set("Name", protocol.KeyAbsent, "true")
	gone := r.Connection.AddAtDestroy(r.Owner, "gone", q, r.Namespace+"/"+r.Name, r.DependsOn)
	synth.Write(r.Owner, func(out *synth.Output) {
		gone.Follow(out, r.claim)
		for _, name := range []string{"values", "set_sensitive"} {
			if value := block.WrittenOf(out, r.Resource).Member(name); value != nil {
				synth.Append(out.Block(gone.Address()), "after", value)
			}
		}
		block.Of(r.Resource).Follow(out, gone)
	})
}

// addResource adds one in the Release's namespace, with those attributes besides the usual.
func (r *Release) addResource(id, name string, attributes map[string]any, after ...cdktf.ITerraformDependable) cdktf.TerraformResource {
	if !tf.HasToken(name) && (len(content.IsDNS1123Subdomain(name)) > 0 || len(name) > protocol.LongestReleaseName) {
		synth.Refuse(r.Owner, "Name", "%q is not a release's name: use up to %d letters, digits, hyphens and dots", name, protocol.LongestReleaseName)
	}
	// modules/release/main.tf has the same settings, and says why.
	all := map[string]any{
		"name": name, "namespace": r.Namespace, "create_namespace": true, "max_history": 10,
		"set_wo_revision": 1, "reset_values": true, "upgrade_install": true, "wait": false,
	}
	if id == synth.MainID {
		all["replace"] = true
	}
	if r.Adopt {
		all["take_ownership"] = true
	}
	maps.Copy(all, attributes)
	resource := block.NewResource(r.Owner, id, block.Props{Type: "helm_release", Provider: r.Provider, DependsOn: slices.Concat(r.DependsOn, after), Attributes: all})
	synth.Write(r.Owner, func(out *synth.Output) { block.Of(resource).Follow(out, r.claim) })
	block.AddClaims(r.Owner, resource, func(written block.Written) []synth.Claim {
		return []synth.Claim{{
			Key:     append([]string{"release"}, written.Place("namespace", "name")...),
			Problem: "both are the release " + name + " in one namespace; change one's Name",
		}}
	})
	return resource
}

// findMoving notes the moving annotations anywhere in a value.
func (r *Release) findMoving(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if slices.Contains(protocol.MovingAnnotations(), name) {
				r.Moving[path+"/"+name] = member
			}
			r.findMoving(path+"/"+name, member)
		}
	case []any:
		for _, item := range value {
			r.findMoving(path+"/"+cmp.Or(manifest.Object(tf.Members(item)).Text("name"), "*"), item)
		}
	}
}
