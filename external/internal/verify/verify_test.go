package verify

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/hold"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// passesAfter returns how long the checks take, and each reason that they gave meanwhile.
func passesAfter(t *testing.T, checks Checks, verdict status.Verdict) (took time.Duration, reasons []string) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		checks.Hold.Started = started
		run := checks.For(verdict)
		run.Start(t.Context(), func(lookups status.Lookups) status.Verdict {
			return status.Verdict{State: status.Ready, Identity: fmt.Sprint(lookups)}
		})
		defer run.Stop()
		for <-run.Changed(); !run.Report().Passed; <-run.Changed() {
			reasons = append(reasons, fmt.Sprint(run.Report().Reason, run.Report().Hints))
		}
		took = time.Since(started)
	})
	return took, reasons
}

// inTurn returns each answer once, and then the last one for good.
func inTurn[T any](answers ...T) func() T {
	return func() T {
		answer := answers[0]
		answers = answers[min(1, len(answers)-1):]
		return answer
	}
}

func TestFailedProbeStartsSettleAgain(t *testing.T) {
	next := inTurn(nil, errors.New("refused"), nil)
	checks := Checks{Settle: 2 * time.Second, Probe: func(context.Context, string) error { return next() }}
	took, reasons := passesAfter(t, checks, status.Verdict{State: status.Ready, Identity: "a"})
	labtest.Equal(t, "time", took, 4*time.Second)
	labtest.Equal(t, "the second reason", reasons[1], "does not pass the probe[Probe: refused]")
	labtest.Contains(t, reasons[2], "has not stayed the same", "Settle started again after this: Probe: refused")
}

func TestNewLookupStartsSettleAgain(t *testing.T) {
	next := inTurn("", "192.0.2.1", "192.0.2.2")
	checks := Checks{Settle: 2 * time.Second, Resolve: func(context.Context, string) ([]netip.Addr, error) {
		ip, err := netip.ParseAddr(next())
		if err != nil {
			return nil, errors.New("no such name")
		}
		return []netip.Addr{ip}, nil
	}}
	took, reasons := passesAfter(t, checks, status.Verdict{State: status.Unresolved, Reason: "is not resolved", Hostnames: []string{"a.example.com"}})
	labtest.Equal(t, "time", took, 4*time.Second)
	labtest.Equal(t, "the first reason", reasons[0], "is not resolved[Lookup: no such name]")
}

// recentEdit has just been made, and its controller has those events.
type recentEdit struct {
	hold.Times
	events func() cluster.Unfinished
}

func (recentEdit) Kind() kinds.Kind      { return kinds.Kind{Name: "Service"} }
func (recentEdit) ServerTime() time.Time { return time.Now() }

func (e recentEdit) Unfinished(context.Context, status.Object) (cluster.Unfinished, error) {
	return e.events(), nil
}

func (recentEdit) DoubtOf(status.Object, status.Baseline, time.Duration) *hold.Doubt {
	return &hold.Doubt{Edited: time.Now(), AnyWarning: true}
}

func TestHoldAfterAnEdit(t *testing.T) {
	warned := cluster.Unfinished{Warning: cluster.Event{Reason: "SyncLoadBalancerFailed", IsWarning: true}}
	atWork := cluster.Unfinished{Work: cluster.Event{Reason: "EnsuringLoadBalancer"}}
	for name, c := range map[string]struct {
		events []cluster.Unfinished
		want   time.Duration
	}{
		"no event":                     {[]cluster.Unfinished{{}}, 10 * time.Second},
		"a warning and then a success": {[]cluster.Unfinished{warned, warned, warned, {}}, 14 * time.Second},
		"work and then a success":      {[]cluster.Unfinished{atWork, atWork, {}}, 13 * time.Second},
	} {
		edit := recentEdit{events: inTurn(c.events...)}
		rules := status.Compile(&protocol.Query{MoveTimeout: 10 * time.Second})
		took, _ := passesAfter(t, Checks{Hold: hold.Hold{Source: edit, Evidence: edit, Rules: rules, Timeout: time.Hour}},
			status.Verdict{State: status.Ready, Identity: "a", Object: &status.Object{}})
		labtest.Equal(t, name, took, c.want)
	}
}
