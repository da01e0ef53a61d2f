package kube

import (
	"fmt"
	"maps"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/objects"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// ManifestsProps describes any number of objects. Cluster, and Files or YAML, are required.
type ManifestsProps struct {
	Cluster *Cluster
	// Files holds paths, folders and patterns such as "k8s/*.yaml", from the folder in which the synth runs.
	Files []string
	// YAML is any number of documents. It may hold tokens.
	YAML string
	// Namespace is for each object that names none. It defaults to "default".
	Namespace string
	// ClusterScoped lists custom kinds that have no namespace. It is assumed of kinds named Cluster... or ...Class.
	ClusterScoped []string
	// Ready waits until each object is ready. Without it, only an object whose accessor is used is waited for.
	Ready bool
	// Wait is given to each wait that there is. It adds none, unless it sets Ready.
	Wait Wait
	// Options is keyed by Kind or Kind/name. A key that matches nothing fails the synth.
	Options map[string]ObjectOptions
	// Force takes back the fields that someone else has changed. Without it, such a conflict fails the apply.
	Force bool
	// Adopt takes over the objects that exist, and implies Force. A destroy then deletes them like the rest; to keep one,
	// see ObjectOptions.Forget.
	Adopt bool
	// MovedFrom is this construct's earlier id or path. It is needed only where a name or a namespace is a token.
	MovedFrom string
	DependsOn []cdktf.ITerraformDependable
}

// ObjectOptions sets some of the objects of a Manifests apart. An object has the options of every key that matches it.
type ObjectOptions struct {
	// Skip treats the object as if it were not in the files, so it is deleted if an earlier apply created it.
	Skip bool
	// Forget drops the object from Terraform's state, and leaves it in the cluster.
	Forget bool
	// NoWait leaves it out of Ready.
	NoWait bool
	// ComputedFields lists more fields that the cluster may change, such as "spec.template" if a webhook adds a sidecar.
	ComputedFields []string
	// SeeDrift has plans show outside changes to a custom kind's spec. An edit may then keep a default that it should lose.
	SeeDrift bool
}

func convertOptions(byKey map[string]ObjectOptions) map[string]objects.Options {
	converted := map[string]objects.Options{}
	for key, options := range byKey {
		converted[key] = objects.Options(options)
	}
	return converted
}

// Manifests creates the objects of some files or of a text, such as a whole app. What others need comes first, and every
// object is created before any wait starts.
// In DependsOn it means "after all the objects are there and their waits have held".
type Manifests struct {
	constructs.Construct
	props ManifestsProps
	set   objects.Set
	// objects is keyed by construct id.
	objects map[string]*Manifest
	// created comes after all the objects, and is nil until something waits. done comes after the waits too.
	created, done *block.Block
}

// NewManifests creates every object in the files and the text. Each has an address in Terraform that depends on its
// kind, namespace and name alone, so moving it to another file or construct changes no plan.
func NewManifests(scope constructs.Construct, id string, props *ManifestsProps) *Manifests {
	m := &Manifests{props: check.OrZero(props), objects: map[string]*Manifest{}}
	synth.Attach(m, scope, id)
	p := &m.props
	p.Cluster, p.DependsOn, p.Wait.Ready = clusterOf(m, p.Cluster), block.Dependencies(m, p.DependsOn), p.Wait.Ready || p.Ready
	warnOfBareNumbers(m, p.Wait)
	m.set = objects.Read(m, p.Files, p.YAML, p.Namespace, p.ClusterScoped, convertOptions(p.Options))
	for _, each := range m.set.Entries {
		if each.Forget {
			p.Cluster.blocks.Forget(m, each.ID, each.Object)
		} else {
			m.objects[each.ID] = m.newObject(each)
		}
		if i := slices.IndexFunc(m.set.Entries, func(other objects.Entry) bool { return each.Defines(other.Object) }); i >= 0 {
			synth.Warn(m, each.String(), "%s cannot be planned until this CRD exists; create both with kube.NewRelease, or the CRD in an earlier stack", m.set.Entries[i].Object)
		}
	}
	m.set.Entries = slices.DeleteFunc(m.set.Entries, func(each objects.Entry) bool { return each.Forget })
	block.MoveFrom(m, p.MovedFrom)
	m.done = block.NewData(m, "done", block.Props{})
	synth.Write(m, m.write)
	return m
}

// newObject takes an entry with no object after a mistake.
func (m *Manifests) newObject(entry objects.Entry) *Manifest {
	own, wait := &Manifest{}, m.props.Wait
	own.attach(own, m, entry.ID, &own.Construct)
	wait.Ready = wait.Ready && !entry.NoWait
	// What is created in a Namespace comes after it, even if the rest of the app must come after that.
	dependsOn := slices.DeleteFunc(slices.Clone(m.props.DependsOn), func(dependency cdktf.ITerraformDependable) bool {
		inside, ok := dependency.(interface{ createdIn() string })
		return ok && entry.Is("", "Namespace") && inside.createdIn() == entry.Name()
	})
	own.addResource(entry.Object, ManifestProps{
		Cluster: m.props.Cluster, ClusterScoped: entry.Namespace() == "", Wait: wait, DependsOn: dependsOn,
		ComputedFields: entry.ComputedFields, SeeDrift: entry.SeeDrift, Force: m.props.Force, Adopt: m.props.Adopt,
	}, slices.ContainsFunc(m.set.Entries, func(other objects.Entry) bool { return other.Scales(entry.Object) }))
	own.wait.AddressOnlyIfAsked, own.wait.AppCreated = true, m.declareCreated
	if wait.Ready && !entry.Kind().IsReadyAtOnce() {
		own.wait.Declare()
	}
	return own
}

// declareCreated is for the waits to follow, which keeps them from filling Terraform's slots while what their pods need
// is still to come.
func (m *Manifests) declareCreated() *block.Block {
	if m.created == nil {
		m.created = block.NewData(m, "created", block.Props{})
	}
	return m.created
}

func (m *Manifests) write(out *synth.Output) {
	tiers := map[kinds.Tier][]*block.Block{}
	for _, own := range m.Objects() {
		resource, tier := own.object.Editable.Block, own.object.Object.Kind().Tier()
		if m.done.Follow(out, own.lastBlock()); m.created != nil {
			m.created.Follow(out, resource)
		}
		if resource.IsWritten(out) {
			tiers[tier] = append(tiers[tier], resource)
		}
	}
	var earlier []*block.Block
	for _, tier := range slices.Sorted(maps.Keys(tiers)) {
		for _, resource := range tiers[tier] {
			resource.Follow(out, earlier...)
		}
		earlier = tiers[tier]
	}
}

// Object returns one of the objects, with all of Status's accessors. kind is as in the manifest, in any letter case,
// and name is its name. To tell namesakes apart, write "namespace/name", or a kind with its group, as in
// "Gateway.networking.istio.io". The synth fails unless exactly one object matches.
func (m *Manifests) Object(kind, name string) *Manifest {
	if entry := m.set.Find(kind, name); entry != nil {
		return m.objects[entry.ID]
	}
	return m.newObject(objects.Entry{ID: fmt.Sprint("missing-", len(*m.Node().Children()))})
}

// Objects returns all the objects, in the order of their kinds, namespaces and names.
func (m *Manifests) Objects() []*Manifest {
	return lists.Map(slices.Sorted(maps.Keys(m.objects)), func(id string) *Manifest { return m.objects[id] })
}

// ToString returns the construct's path.
func (m *Manifests) ToString() *string { return m.Node().Path() }

// Fqn lets the construct stand in DependsOn.
func (m *Manifests) Fqn() *string { return block.StandsFor(func() *block.Block { return m.done }) }
