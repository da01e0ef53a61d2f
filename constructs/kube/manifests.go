package kube

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/kinds"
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
	Wait      Wait
	DependsOn []cdktf.ITerraformDependable
}

// Manifests creates the objects of some files or of a text, such as a whole app. Namespaces come first, and every object
// is created before any wait starts. In DependsOn it means "after all the objects are there and their waits have held".
type Manifests struct {
	constructs.Construct
	props ManifestsProps
	// objects is keyed by construct id.
	objects map[string]*Manifest
	// incomplete is set if a mistake has cost an object.
	incomplete bool
	// created comes after all the objects, and is nil until something waits. done comes after the waits too.
	created, done *block.Block
}

// NewManifests creates every object in the files and the text. Each has an address in Terraform that depends on its
// kind, namespace and name alone, so moving it to another file or place changes no plan.
func NewManifests(scope constructs.Construct, id string, props *ManifestsProps) *Manifests {
	m := &Manifests{props: check.OrZero(props), objects: map[string]*Manifest{}}
	synth.Attach(m, scope, id)
	m.props.Cluster = clusterOf(m, m.props.Cluster)
	m.props.DependsOn = block.Dependencies(m, m.props.DependsOn)
	m.props.Wait.Ready = m.props.Wait.Ready || m.props.Ready
	warnOfBareNumbers(m, m.props.Wait)
	found, err := m.props.read()
	synth.Report(m, err)
	m.incomplete = err != nil
	origins := map[string]string{}
	for _, each := range found {
		each.PlaceAmong(found, strings.TrimSpace(m.props.Namespace), m.props.ClusterScoped)
		id := m.idOf(each.Object)
		if origins[id] != "" {
			synth.Refuse(m, each.Where, "%s is also at %s", describe(each.Object), strings.TrimPrefix(origins[id], "Files: "))
			continue
		}
		origins[id] = each.Where
		m.add(id, each)
	}
	m.done = block.NewData(m, "done", block.Props{})
	synth.Write(m, m.write)
	return m
}

func (p ManifestsProps) read() ([]manifest.Found, error) {
	if manifest.LooksLikePath(p.YAML) {
		return nil, fmt.Errorf("YAML: %q is a path; put it in Files", p.YAML)
	}
	inFiles, filesErr := manifest.AllInFiles(p.Files)
	inText, textErr := manifest.AllInText("YAML", p.YAML)
	found, err := append(inFiles, inText...), errors.Join(filesErr, textErr)
	switch {
	case err != nil || len(found) > 0:
		return found, err
	case len(p.Files) > 0:
		return nil, errors.New("Files: hold no object")
	case p.YAML != "":
		return nil, errors.New("YAML: holds no object")
	}
	return nil, errors.New("Files: set Files or YAML")
}

// idOf is part of addresses in users' state. Only a custom kind has its group, since it may have a namesake.
func (m *Manifests) idOf(object manifest.Object) string {
	parts := []string{object.Text("kind"), object.Text("metadata", "namespace"), object.Text("metadata", "name")}
	if group, _ := kinds.SplitAPIVersion(object.Text("apiVersion")); !kinds.IsBuiltInGroup(group) {
		parts = append(parts, group)
	}
	// A token's own text holds a counter, but what it resolves to does not.
	return tf.ResolveTokens(m, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "_"))
}

func (m *Manifests) add(id string, found manifest.Found) {
	if err := found.CheckName(); err != nil {
		synth.Refuse(m, found.Where, "%v", err)
		m.incomplete = true
		return
	}
	synth.Report(m, found.CheckFields(func(path string) string { return found.Where + ": " + path }))
	m.objects[id] = m.newObject(id, found.Object)
}

// newObject takes nil after a mistake.
func (m *Manifests) newObject(id string, object manifest.Object) *Manifest {
	own := &Manifest{}
	own.attach(own, m, id, &own.Construct)
	own.addressOnlyIfAsked, own.app = true, m
	own.addResource(object, ManifestProps{
		Cluster: m.props.Cluster, ClusterScoped: object.Text("metadata", "namespace") == "", Wait: m.props.Wait, DependsOn: m.props.DependsOn,
	})
	if m.props.Wait.Ready && !object.IsReadyAtOnce() {
		own.declareBlocks()
	}
	return own
}

// declareCreated is for the waits to follow, which keeps them from filling Terraform's slots while what their pods need
// is still to come.
func (m *Manifests) declareCreated() {
	if m.created == nil {
		m.created = block.NewData(m, "created", block.Props{})
	}
}

func (m *Manifests) write(out *synth.Output) {
	for _, own := range m.sorted() {
		m.done.Follow(out, own.lastBlocks()...)
		if m.created != nil {
			m.created.Follow(out, own.managed.resource.Block)
		}
	}
}

func (m *Manifests) sorted() []*Manifest {
	return mapped(slices.Sorted(maps.Keys(m.objects)), func(id string) *Manifest { return m.objects[id] })
}

// Object returns one of the objects, with all of Status's accessors. kind is as in the manifest, in any letter case,
// and name is its name. To tell namesakes apart, write "namespace/name", or a kind with its group, as in
// "Gateway.networking.istio.io". The synth fails unless exactly one object matches.
func (m *Manifests) Object(kind, name string) *Manifest {
	kind, name = strings.TrimSpace(kind), strings.TrimSpace(name)
	ofKind := slices.DeleteFunc(m.sorted(), func(object *Manifest) bool { return !object.managed.object.IsCalled(kind) })
	wanted := tf.ResolveTokens(m, name)
	matches := slices.DeleteFunc(slices.Clone(ofKind), func(object *Manifest) bool {
		return wanted != tf.ResolveTokens(m, *object.Name()) && wanted != tf.ResolveTokens(m, *object.Namespace()+"/"+*object.Name())
	})
	call := fmt.Sprintf("Object(%q, %q)", kind, name)
	switch {
	case len(matches) == 1:
		return matches[0]
	case len(matches) > 1:
		synth.Refuse(m, call, "matches %s; write namespace/name, or the kind with its group", describeAll(matches))
	case m.incomplete:
	case len(ofKind) > 0:
		synth.Refuse(m, call, "matches none of %s", describeAll(ofKind))
	default:
		synth.Refuse(m, call, "matches none of %s", describeAll(m.sorted()))
	}
	return m.newObject(fmt.Sprint("missing-", len(*m.Node().Children())), nil)
}

// Objects returns all the objects, in the order of their kinds, namespaces and names.
func (m *Manifests) Objects() []*Manifest { return m.sorted() }

// ToString returns the construct's path.
func (m *Manifests) ToString() *string { return m.Node().Path() }

// Fqn lets the construct stand in DependsOn.
func (m *Manifests) Fqn() *string { return block.StandsFor(func() *block.Block { return m.done }) }

func describeAll(objects []*Manifest) string {
	const most = 10
	names := mapped(objects, func(object *Manifest) string { return describe(object.managed.object) })
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(names, ", ")
}
