package kube

import (
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/waits"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// OnceProps says what to wait for. Cluster, and Kind or Release, are required.
type OnceProps struct {
	Cluster *Cluster
	// Kind, APIVersion, Namespace, Name and the selectors are as in StatusProps.
	Kind          string
	APIVersion    string
	Namespace     string
	Name          string
	Selector      string
	FieldSelector string
	// Absent waits until the object is gone.
	Absent bool

	// Release is the name of a Helm release in Namespace that is made elsewhere, in place of Kind and Name. The wait is
	// for all its objects, but those in Except: each is Kind or Kind/name, in any letter case.
	Release string
	Except  []string

	// Wait.Triggers makes it wait again. For a Release, give it whatever changes with each upgrade.
	Wait Wait
	// After and DependsOn both only order the wait.
	After     []cdktf.ITerraformDependable
	DependsOn []cdktf.ITerraformDependable
}

// Once is a wait for order alone, to put in DependsOn. It waits when it is created, and again when its props change.
// Otherwise it never looks at the cluster, so an old Job or a sick pod holds up no later plan.
type Once struct {
	constructs.Construct
	wait *block.Block
}

// NewOnce adds the wait.
func NewOnce(scope constructs.Construct, id string, props *OnceProps) *Once {
	o, p := &Once{}, check.OrZero(props)
	synth.Attach(o, scope, id)
	warnOfBareNumbers(o, p.Wait)
	q, cluster := p.query(o), clusterOf(o, p.Cluster)
	cluster.blocks.Identify(o, "once", q)
	o.wait = cluster.blocks.AddOnce(o, synth.MainID, q, triggersOf(o, p.Wait), map[string]any{protocol.KeyMoveTimeout: p.Wait.moveTimeout()}, append(check.NoNils(o, "After", p.After), p.DependsOn...))
	return o
}

func (p OnceProps) query(owner constructs.Construct) waits.Query {
	q := queryOf(owner, StatusProps{Kind: p.Kind, APIVersion: p.APIVersion, Namespace: p.Namespace, Name: p.Name, Selector: p.Selector, FieldSelector: p.FieldSelector, Wait: p.Wait})
	q.Set("Absent", protocol.KeyAbsent, when(p.Absent, "true"))
	q.Set("Release", protocol.KeyRelease, strings.TrimSpace(p.Release))
	q.Set("Except", protocol.KeyExcept, commaSeparated(p.Except))
	if p.Wait.NoProvisioner {
		synth.Refuse(owner, "Wait.NoProvisioner", "a wait that happens once needs a provisioner; use NewStatus")
	}
	return q
}

// Fqn lets the wait stand in DependsOn.
func (o *Once) Fqn() *string { return block.StandsFor(func() *block.Block { return o.wait }) }

// ToString returns the construct's path.
func (o *Once) ToString() *string { return o.Node().Path() }
