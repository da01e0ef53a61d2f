package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	jsiiruntime "github.com/aws/jsii-runtime-go/runtime"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/objects"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/waits"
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
	owner constructs.Construct
	wait  waits.Status
	// object is nil if something else creates it.
	object *objects.Resource
}

// NewStatus waits for an object that this stack does not create with a Manifest.
func NewStatus(scope constructs.Construct, id string, props *StatusProps) *Status {
	s, p := &Status{}, check.OrZero(props)
	s.attach(s, scope, id)
	warnOfBareNumbers(s, p.Wait)
	s.record(p)
	s.wait.Declare()
	s.wait.Connection.Identify(s, "status", s.wait.Given)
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
func (s *Status) record(p StatusProps) {
	s.wait = waits.Status{
		Owner: s.owner, Given: queryOf(s.owner, p), Triggers: triggersOf(s.owner, p.Wait), Connection: &clusterOf(s.owner, p.Cluster).blocks.Connection,
		After:       append(check.NoNils(s.owner, "After", p.After), p.DependsOn...),
		MoveTimeout: p.Wait.moveTimeout(), AllowUnknown: p.Wait.AllowUnknown, NoProvisioner: p.Wait.NoProvisioner,
	}
	synth.Write(s.owner, s.wait.Write)
}

// ToString returns the construct's path.
func (s *Status) ToString() *string { return s.Node().Path() }

// Fqn lets the construct stand in DependsOn, where it means "after the wait has held".
func (s *Status) Fqn() *string { return block.StandsFor(s.lastBlock) }

// lastBlock ends when the wait has held.
func (s *Status) lastBlock() *block.Block {
	if s.wait.Module == nil {
		return s.object.Editable.Block
	}
	return s.wait.Module
}
