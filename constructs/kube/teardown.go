package kube

import (
	"time"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/waits"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// TeardownProps says what a destroy keeps, and until when. Cluster is required.
type TeardownProps struct {
	Cluster *Cluster
	// After is what must stay until no load balancer is left, such as a cluster, its nodes or a controller.
	After []cdktf.ITerraformDependable
	// Namespaces is where to look. With none, it is the whole cluster.
	Namespaces []string
	// Except is what may stay. Each is Kind or Kind/name, in any letter case.
	Except []string
	// Timeout defaults to ten minutes.
	Timeout time.Duration
}

// Teardown waits during a destroy until no load balancer is left, whoever made it. Put it in the DependsOn of what runs
// on the cluster. It does nothing in a plan or an apply.
type Teardown struct {
	constructs.Construct
	wait *block.Block
}

// NewTeardown adds the wait.
func NewTeardown(scope constructs.Construct, id string, props *TeardownProps) *Teardown {
	t, p := &Teardown{}, check.OrZero(props)
	synth.Attach(t, scope, id)
	wait, q := Wait{Timeout: p.Timeout}, waits.NewQuery()
	warnOfBareNumbers(t, wait)
	q.Set("Cluster", protocol.KeyTeardown, "true")
	q.Set("Namespaces", protocol.KeyNamespace, commaSeparated(p.Namespaces))
	q.Set("Except", protocol.KeyExcept, commaSeparated(p.Except))
	q.Set("Timeout", protocol.KeyTimeout, wait.timeout())
	q.Check(t)
	t.wait = clusterOf(t, p.Cluster).blocks.AddAtDestroy(t, synth.MainID, q, "", check.NoNils(t, "After", p.After))
	return t
}

// Fqn lets the teardown stand in DependsOn.
func (t *Teardown) Fqn() *string { return block.StandsFor(func() *block.Block { return t.wait }) }

// ToString returns the construct's path.
func (t *Teardown) ToString() *string { return t.Node().Path() }
