package kube

import (
	"maps"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	jsiiruntime "github.com/aws/jsii-runtime-go/runtime"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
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
	Wait     Wait
	// After is whatever creates the object, such as a Helm release. The wait comes after it, and checks the
	// object again after each change to it.
	After []cdktf.ITerraformDependable
	// DependsOn is like After, but any change to one of these makes every value unknown in that plan.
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
	// addressOnlyIfAsked turns off the program's default wait for a Service's address.
	addressOnlyIfAsked bool
	// managed is nil if something else creates the object, and app is nil unless it is one of a Manifests.
	managed *managedObject
	app     *Manifests

	// blocks is nil while an object of a Manifests needs no wait.
	blocks      *blocks
	synthesized bool
}

// NewStatus waits for an object that this stack does not create with a Manifest.
func NewStatus(scope constructs.Construct, id string, props *StatusProps) *Status {
	s, p := &Status{}, check.OrZero(props)
	s.attach(s, scope, id)
	warnOfBareNumbers(s, p.Wait)
	s.record(p)
	s.declareBlocks()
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
	var sent *sentObject
	if s.managed != nil {
		sent = s.managed.write(out, s.blocks != nil)
	}
	asked := s.asked()
	checked := asked.clone()
	if sent != nil {
		maps.Copy(checked.values, sent.overridden)
	}
	s.checkUses(checked)
	if s.blocks != nil {
		s.blocks.write(out, asked, sent)
	}
}

// ToString returns the construct's path.
func (s *Status) ToString() *string { return s.Node().Path() }

// Fqn lets the construct stand in DependsOn, where it means "after the wait has held".
func (s *Status) Fqn() *string {
	return block.StandsFor(func() *block.Block { return s.lastBlocks()[0] })
}

// lastBlocks end when the wait has held. The first is a resource.
func (s *Status) lastBlocks() []*block.Block {
	if s.blocks == nil {
		return []*block.Block{s.managed.resource.Block}
	}
	return []*block.Block{s.blocks.gate, s.blocks.read}
}
