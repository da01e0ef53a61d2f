// Package wait holds the one loop: observe the objects, judge them, verify them, and explain a failure.
package wait

import (
	"context"
	"errors"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/observe"
	"github.com/kubestatus/kubestatus/external/internal/schema"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/verify"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
)

const (
	// FirstLookLimit is the least time that the first look gets, whatever the timeout.
	FirstLookLimit = 5 * time.Second
	// lastLookLimit bounds the list that makes sure of a timeout.
	lastLookLimit = 2 * time.Second
)

// Source is the cluster, as a wait needs it. *cluster.Target is the real one.
type Source interface {
	observe.Source
	// String names the cluster.
	String() string
	Kind() kinds.Kind

	// The rest only explain a wait that does not hold.

	Schema(ctx context.Context, kind kinds.Kind) (schema.Schema, bool)
	NotFoundHints(ctx context.Context) []string
	Pods(ctx context.Context, namespace, selector string) []status.Object
	Events(ctx context.Context, object status.Object) []cluster.Event
	FollowWarnings(ctx context.Context, object status.Object, deliver func(cluster.Event))
}

// Wait is what to wait for, where, and for how long.
type Wait struct {
	Source  Source
	Rules   *status.Rules
	Checks  verify.Checks
	Timeout time.Duration
	// Progress may be nil.
	Progress Progress
}

// Until waits for the rules to hold and the checks to pass, and returns the verdict that has the result.
// Ending ctx interrupts it. Its error is always an *explain.Failure.
func (w Wait) Until(ctx context.Context) (status.Verdict, error) {
	started := time.Now()
	l := w.run(ctx)
	if l.state == held {
		return l.verdict, nil
	}
	outcome := explain.Outcome{
		Subject: l.subject(), Cluster: w.Source.String(), Timeout: w.Timeout, Elapsed: time.Since(started), Verdict: l.verdict, Fault: l.fault,
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		outcome.Ending = explain.Interrupted
	} else if l.state == failed {
		outcome.Ending = explain.GaveUp
	}
	if l.fault == nil && ctx.Err() == nil {
		outcome.Diagnosis = diagnose(ctx, w.Source, l.verdict)
	}
	if w.Rules.All && l.verdict.Object != nil {
		outcome.Diagnosis = lists.Map(outcome.Diagnosis, func(line string) string { return l.verdict.Object.Name + ": " + line })
	}
	return status.Verdict{}, outcome.Failure()
}

// Finishes runs work that cannot be cancelled, and reports whether it ended before ctx did, or just after.
// If not, the work is still running: the caller must leave its results alone, and the program should end soon.
func Finishes(ctx context.Context, work func()) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		return true
	case <-ctx.Done():
	}
	// Work that is merely under way when time runs out is not at fault.
	const grace = time.Second
	select {
	case <-done:
		return true
	case <-time.After(grace):
		return false
	}
}
