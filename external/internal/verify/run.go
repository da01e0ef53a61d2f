package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/hold"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/pause"
)

// Report is how a Run stands.
type Report struct {
	Passed bool
	// Reason, Seen and Hints are as in a verdict, and say what has not passed. Seen is nil if it has not changed.
	Reason      string
	Seen, Hints []string
	// Notes stay true even if the checks pass.
	Notes   []string
	Lookups status.Lookups
}

// Run repeats the checks on one verdict until they pass or it is stopped.
type Run struct {
	// IsOneLook says that its first attempt only reads events, and so takes no time in which the objects could change.
	IsOneLook bool

	checks  Checks
	verdict status.Verdict
	judge   func(status.Lookups) status.Verdict
	// doubts are those that have yet to end, of the number that it began with.
	doubts  []*hold.Doubt
	doubted int

	report  atomic.Pointer[Report]
	changed chan struct{}
	cancel  context.CancelFunc
}

// For returns a Run that has not started, or nil if there is nothing to check.
func (c Checks) For(verdict status.Verdict) *Run {
	doubts := c.Hold.Doubts(verdict)
	takesNoTime := verdict.State == status.Ready && c.Probe == nil && c.Settle == 0
	if takesNoTime && doubts == nil {
		return nil
	}
	isOneLook := takesNoTime && !slices.ContainsFunc(doubts, func(d *hold.Doubt) bool { return d.Waiting() != "" })
	return &Run{IsOneLook: isOneLook, checks: c, verdict: verdict, doubts: doubts, doubted: len(doubts), changed: make(chan struct{}, 1)}
}

// Start runs it in the background. judge gives the verdict again once its host names are resolved.
func (r *Run) Start(ctx context.Context, judge func(status.Lookups) status.Verdict) {
	ctx, r.cancel = context.WithCancel(ctx)
	r.judge = judge
	r.report.Store(&Report{Reason: r.firstReason()})
	go r.repeat(ctx)
}

// IsLike reports whether the two are for the same values, with as many objects in doubt. A nil *Run is like none.
func (r *Run) IsLike(other *Run) bool {
	return r != nil && r.verdict.Identity == other.verdict.Identity && r.doubted == other.doubted
}

// Report returns the outcome of the latest attempt.
func (r *Run) Report() Report { return *r.report.Load() }

// Changed has a value after each attempt.
func (r *Run) Changed() <-chan struct{} { return r.changed }

// Stop ends the run. It does nothing to a nil *Run.
func (r *Run) Stop() {
	if r != nil {
		r.cancel()
	}
}

func (r *Run) firstReason() string {
	switch {
	case len(r.doubts) > 0:
		// With no time to hold for, there is nothing to say until its events have been read.
		return r.doubts[0].Waiting()
	case r.verdict.State == status.Unresolved:
		return r.verdict.Reason
	case r.checks.Probe != nil:
		return "has not answered the probe"
	}
	return r.unsettledReason()
}

func (r *Run) unsettledReason() string {
	return fmt.Sprintf("has not stayed the same for %s (settle)", r.checks.Settle)
}

func (r *Run) repeat(ctx context.Context) {
	// steady is the identity that every attempt has given since steadySince, or "" after one that did not pass.
	var steady string
	var steadySince time.Time
	// setback says what last made settle start again.
	var setback []string
	for {
		report, identity := r.attempt(ctx)
		if steady != "" && identity != steady {
			setback = []string{"Settle started again after this: " + cmp.Or(strings.Join(report.Hints, " "), report.Reason, "other IPs from the resolver")}
		}
		if identity != steady {
			steady, steadySince = identity, time.Now()
		}
		interval := retryInterval
		if steady != "" {
			left := r.checks.Settle - time.Since(steadySince)
			report.Passed, report.Reason, interval = left <= 0, r.firstReason(), min(interval, left)
			if r.checks.Settle > 0 {
				report.Reason, report.Hints = r.unsettledReason(), setback
			}
		}
		if ctx.Err() != nil {
			return
		}
		r.report.Store(&report)
		select {
		case r.changed <- struct{}{}:
		default:
		}
		if report.Passed || !pause.For(ctx, interval) {
			return
		}
	}
}

// attempt makes each check but settle once. It returns the identity of the verdict if they all passed, and "" otherwise.
func (r *Run) attempt(ctx context.Context) (report Report, identity string) {
	for ; len(r.doubts) > 0; r.doubts = r.doubts[1:] {
		ctx, cancel := context.WithTimeout(ctx, attemptLimit)
		reason, hints := r.doubts[0].Check(ctx)
		if cancel(); reason != "" {
			return Report{Reason: reason, Hints: hints}, ""
		}
	}
	verdict := r.verdict
	if verdict.State == status.Unresolved {
		lookups, err := r.checks.Resolve.All(ctx, verdict.Hostnames)
		if err != nil {
			return Report{Reason: verdict.Reason, Hints: []string{"Lookup: " + err.Error()}}, ""
		}
		verdict = r.judge(lookups)
		if report = (Report{Reason: verdict.Reason, Seen: verdict.Seen, Hints: verdict.Hints, Lookups: lookups}); verdict.State != status.Ready {
			return report, ""
		}
	}
	if r.checks.Probe != nil {
		var err error
		if report.Notes, err = r.checks.Probe.all(ctx, verdict); err != nil {
			report.Reason, report.Hints = "does not pass the probe", []string{"Probe: " + err.Error()}
			return report, ""
		}
	}
	return report, verdict.Identity
}
