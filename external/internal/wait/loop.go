package wait

import (
	"cmp"
	"context"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/observe"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/verify"
)

type state int

const (
	// observing: the objects lack something, or cannot be read.
	observing state = iota
	// verifying: they have it all, and the checks are running. A change of their values starts the checks again.
	verifying
	// confirming: the checks passed, and a fresh list must show that the objects are still the same.
	confirming
	held
	failed
)

// loop is one Wait as it runs.
type loop struct {
	Wait
	state    state
	observer *observe.Observer
	objects  *status.Set
	// verification is nil unless the state is verifying or confirming.
	verification *verify.Run
	// wake has a value when the verification has news, or a failure's time to clear is over.
	wake     <-chan struct{}
	schemas  schemaChecker
	reporter reporter
	// looksOnce leaves the checks to a peek.
	looksOnce bool

	verdict status.Verdict
	fault   *cluster.Fault
}

func (w Wait) newLoop() *loop {
	return &loop{
		Wait: w, observer: observe.New(w.Source), schemas: schemaChecker{w.Source, map[string]bool{}},
		reporter: reporter{progress: w.Progress, source: w.Source, several: w.Rules.All},
	}
}

func (w Wait) run(ctx context.Context) *loop {
	l := w.newLoop()
	defer l.observer.Close()
	l.runUntilTimeout(ctx)
	if !l.isOver() && ctx.Err() == nil {
		ctx, cancel := context.WithTimeout(ctx, lastLookLimit)
		defer cancel()
		l.handle(ctx, l.observer.CheckWatch(ctx))
	}
	return l
}

func (l *loop) runUntilTimeout(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, max(l.Timeout, FirstLookLimit))
	defer cancel()
	timeoutCtx, cancel := context.WithTimeout(ctx, l.Timeout)
	defer cancel()

	l.lookOnce(ctx)
	for !l.isOver() && timeoutCtx.Err() == nil {
		l.handle(ctx, l.observer.Next(timeoutCtx, l.wake))
	}
}

func (l *loop) isOver() bool { return l.state == held || l.state == failed }

// lookOnce lists. Under a timeout too short for the loop, it also lets the checks make one attempt.
func (l *loop) lookOnce(ctx context.Context) {
	l.handle(ctx, l.observer.Next(ctx, nil))
	if l.state == verifying && l.Timeout < FirstLookLimit && l.awaitAttempt(ctx) {
		l.readReport()
	}
	if l.state == confirming {
		l.handle(ctx, l.observer.Next(ctx, nil))
	}
}

func (l *loop) handle(ctx context.Context, event observe.Event) {
	switch event := event.(type) {
	case observe.Listed:
		if l.verification != nil && l.Checks.Settle > 0 && event.AfterWatch && !l.objects.HasVersionsOf(event.Objects) {
			// The watch missed a change, so the values may have gone and come back.
			l.enter(observing)
		}
		kind := l.Source.Kind()
		l.fault = nil
		l.judge(ctx, func(*status.Set) *status.Set { return l.Rules.NewSet(kind, event.Objects, nil) })
	case observe.Changed:
		l.judge(ctx, func(objects *status.Set) *status.Set {
			if event.Deleted {
				objects.Remove(event.Object)
			} else {
				objects.Put(event.Object)
			}
			return objects
		})
	case observe.Faulted:
		// What happens meanwhile is unknown, so nothing has been seen to hold.
		l.fault = event.Fault
		if event.Final {
			l.enter(failed)
		} else {
			l.enter(observing)
			l.reporter.setState(explain.Unreadable(l.subject(), l.fault))
		}
	default:
		if l.state == verifying {
			l.readReport()
		} else if l.state == observing && l.wake != nil {
			l.decide(ctx)
		}
	}
}

// judge updates the objects, which reads the query's paths. A path may take any time, and cannot be stopped.
func (l *loop) judge(ctx context.Context, update func(*status.Set) *status.Set) {
	objects := l.objects
	if !Finishes(ctx, func() { objects = update(objects) }) {
		l.verdict = status.Verdict{State: status.Failed, Reason: "was still being searched when the wait ended", Hints: []string{"Use a simpler path, with no .. in it."}}
		l.enter(failed)
		return
	}
	l.objects = objects
	for _, kind := range objects.KindsLackingStatus() {
		if l.schemas.rulesOutStatus(ctx, kind) {
			l.Rules = l.Rules.ForKindWithNoStatus(kind)
			l.objects = l.objects.With(l.Rules)
		}
	}
	l.decide(ctx)
}

// decide picks the state for the objects as they now are.
func (l *loop) decide(ctx context.Context) {
	l.verdict = l.schemas.checkPaths(ctx, l.objects.Verdict())
	for _, note := range l.verdict.Notes {
		l.reporter.noteOnce(note, note)
	}
	switch l.verdict.State {
	case status.Failed:
		left, why := l.Checks.Hold.Grace(l.verdict)
		if left <= 0 {
			l.enter(failed)
			return
		}
		l.enter(observing)
		over := make(chan struct{})
		l.wake = over
		time.AfterFunc(left, func() { close(over) })
		l.reporter.setState(explain.Pending(l.subject(), l.verdict) + ". " + why)
	case status.Pending:
		l.enter(observing)
		l.reporter.setState(explain.Pending(l.subject(), l.verdict))
	default:
		l.verify(ctx)
	}
	if !l.isOver() {
		l.reporter.follow(ctx, l.verdict)
	}
}

// verify starts the checks on objects that have all that is asked, unless they are running for the same values.
func (l *loop) verify(ctx context.Context) {
	switch next := l.Checks.For(l.verdict); {
	case l.looksOnce || next == nil:
		l.enter(held)
	case !l.verification.IsLike(next):
		l.enter(verifying)
		l.verification, l.wake = next, next.Changed()
		if next.Start(ctx, l.objects.WithLookups()); next.IsOneLook && l.awaitAttempt(ctx) && next.Report().Passed {
			l.enter(held)
		} else {
			l.readReport()
		}
	case l.state == confirming:
		l.verdict = l.objects.WithLookups()(l.verification.Report().Lookups)
		l.enter(held)
	default:
		l.readReport()
	}
}

// enter changes the state, and ends the checks that were running.
func (l *loop) enter(next state) {
	l.verification.Stop()
	l.state, l.verification, l.wake = next, nil, nil
}

func (l *loop) awaitAttempt(ctx context.Context) bool {
	select {
	case <-l.verification.Changed():
		return true
	case <-ctx.Done():
		return false
	}
}

// readReport makes what the checks have not passed the reason for waiting.
func (l *loop) readReport() {
	report := l.verification.Report()
	l.verdict.Reason, l.verdict.Hints = cmp.Or(report.Reason, "has yet to be checked"), report.Hints
	if report.Seen != nil {
		l.verdict.Seen = report.Seen
	}
	if report.Reason != "" && !report.Passed {
		l.reporter.setState(explain.Unverified(l.subject(), l.verdict))
	}
	for _, note := range report.Notes {
		l.reporter.noteOnce(note, note)
	}
	if report.Passed {
		l.state = confirming
		l.observer.Relist()
	}
}

func (l *loop) subject() string { return explain.Subject(l.Rules.Query, l.Source.Kind(), l.verdict) }
