package kube

import (
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	jsiiruntime "github.com/aws/jsii-runtime-go/runtime"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
)

// StatusProps names an object that something else creates.
type StatusProps struct {
	Cluster *Cluster
	// Kind is spelled as for kubectl. With APIVersion, a CRD that is not installed yet is waited for.
	Kind       string
	APIVersion string
	// Namespace defaults to "default".
	Namespace string
	// Name, or else a label Selector that matches one object, is required.
	Name     string
	Selector string
	// FieldSelector is like Selector, for the fields that the server can choose by, such as spec.type=LoadBalancer.
	FieldSelector string
	Wait          Wait
	// After is whatever creates the object, such as a Helm release. The wait comes after it, and checks the
	// object again after each change to it.
	After []cdktf.ITerraformDependable
	// DependsOn is the same as After.
	DependsOn []cdktf.ITerraformDependable
}

// Status waits for an object and returns its values. Each accessor adds its value to the wait, and so must be called
// before the stack is synthesized.
type Status struct {
	constructs.Construct
	// owner is the outermost construct around this one.
	owner   constructs.Construct
	cluster *Cluster
	props   StatusProps
	// given is the query of the props, and uses is what accessors have asked for since.
	given    query
	uses     []use
	triggers map[string]any
	// guess has the moving parts in the values or the files of the Release that makes the object, or is nil.
	guess map[string]any
	// addressOnlyIfAsked turns off the program's default wait for a Service's address.
	addressOnlyIfAsked bool
	// managed is nil if something else creates the object, and app is nil unless it is one of a Manifests.
	managed *managedObject
	app     *Manifests

	// module is nil while an object of a Manifests needs no wait.
	module      *waitModule
	synthesized bool
}

// NewStatus waits for an object that this stack does not create with a Manifest.
func NewStatus(scope constructs.Construct, id string, props *StatusProps) *Status {
	s, p := &Status{}, check.OrZero(props)
	s.attach(s, scope, id)
	warnOfBareNumbers(s, p.Wait)
	s.record(p)
	s.declareModule()
	s.cluster.identifyWait(s, "status", s.given)
	return s
}

// attach makes owner a construct. outer has the Construct field of each struct between it and s, its own too.
func (s *Status) attach(owner, scope constructs.Construct, id string, outer ...*constructs.Construct) {
	// jsii cannot fill in the proxy of an embedded struct that has fields of its own.
	jsiiruntime.InitJsiiProxy(&s.Construct)
	for _, field := range outer {
		*field = s.Construct
	}
	s.owner = owner
	synth.Attach(owner, scope, id)
}

// record notes what the props ask for, and leaves the rest to the synth.
func (s *Status) record(props StatusProps) {
	s.props, s.given, s.triggers = props, queryOf(s.owner, props), triggersOf(s.owner, props.Wait)
	s.cluster = clusterOf(s.owner, props.Cluster)
	s.props.After = withoutNils(s.owner, "After", props.After)
	synth.Write(s.owner, s.write)
}

func withoutNils(owner constructs.Construct, prop string, dependsOn []cdktf.ITerraformDependable) []cdktf.ITerraformDependable {
	kept := slices.DeleteFunc(slices.Clone(dependsOn), func(dependency cdktf.ITerraformDependable) bool { return check.IsNil(dependency) })
	if len(kept) < len(dependsOn) {
		synth.Refuse(owner, prop, "holds nil")
	}
	return kept
}

// write is all that is decided about an object and its wait.
func (s *Status) write(out *synth.Output) {
	s.synthesized = s.synthesized || out.IsFinal
	asked := s.asked()
	if s.managed != nil {
		s.managed.write(out)
		for key := range identityPaths {
			if text, overridden := s.managed.identity(key); overridden {
				asked.values[key] = text
			}
		}
	}
	s.checkUses(asked)
	if s.module != nil {
		s.writeModule(out, asked)
	}
}

// ToString returns the construct's path.
func (s *Status) ToString() *string { return s.Node().Path() }

// Fqn lets the construct stand in DependsOn, where it means "after the wait has held".
func (s *Status) Fqn() *string { return block.StandsFor(s.lastBlock) }

// lastBlock ends when the wait has held.
func (s *Status) lastBlock() *block.Block {
	if s.module == nil {
		return s.managed.resource.Block
	}
	return s.module.Block
}

func triggersOf(owner constructs.Construct, wait Wait) map[string]any {
	if check.IsNil(wait.Triggers) {
		return nil
	}
	wrapped, err := manifest.FromValue(map[string]any{"value": wait.Triggers})
	if err != nil {
		synth.Refuse(owner, "Wait.Triggers", "%v", err)
	}
	return wrapped
}
