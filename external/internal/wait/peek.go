package wait

import (
	"context"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/verify"
)

const (
	// loginLimit is how long a peek gives a credential plugin, which may be waiting for a person.
	loginLimit = time.Minute
	// blipLimit is how long a peek retries a fault.
	blipLimit = 5 * time.Second
)

// Peeked is what one look found. Exactly one of its Verdict's Result, Missing, Failed and Unreadable is set.
type Peeked struct {
	Verdict status.Verdict
	// Missing says what the objects lack.
	Missing string
	// Failed is a verdict that no waiting would change.
	Failed *explain.Failure
	// Unreadable says why nothing is known of them.
	Unreadable *explain.Failure
}

// IsReady looks once, without settling or probing, and reports whether the rules hold.
func (w Wait) IsReady(ctx context.Context) bool {
	w.Timeout, w.Checks = 0, verify.Checks{Resolve: w.Checks.Resolve}
	return w.run(ctx).state == held
}

// Peek reads the objects once, without settling or probing. It waits for an answer, but never for a value.
func (w Wait) Peek(ctx context.Context) Peeked {
	w.Timeout, w.Checks = 0, verify.Checks{Resolve: w.Checks.Resolve}
	l := w.newLoop()
	defer l.observer.Close()
	ctx, cancel := context.WithTimeout(ctx, loginLimit+blipLimit)
	defer cancel()

	l.handle(ctx, l.observer.Next(ctx, nil))
	retryUntil := time.Now().Add(blipLimit)
	for l.fault != nil && !l.fault.NotServed && l.state != failed && time.Now().Before(retryUntil) && ctx.Err() == nil {
		l.handle(ctx, l.observer.Next(ctx, nil))
	}
	for retry := l.state == verifying; retry; {
		l.awaitReport(ctx)
		retry = l.state == verifying && l.verification.Report().NoAnswer && time.Now().Before(retryUntil) && ctx.Err() == nil
	}

	outcome := explain.Outcome{Subject: l.subject(), Cluster: w.Source.String(), Verdict: l.verdict, Fault: l.fault}
	switch {
	case l.state == confirming:
		// The list is no older than one lookup, so a second would show nothing more.
		return Peeked{Verdict: l.verifiedVerdict()}
	case l.state == held:
		return Peeked{Verdict: l.verdict}
	case l.fault != nil && l.fault.NotServed:
		return Peeked{Missing: outcome.Failure().Headline}
	case l.fault != nil, l.state == verifying && l.verification.Report().NoAnswer:
		return Peeked{Unreadable: outcome.Failure()}
	case l.state == failed:
		return Peeked{Failed: outcome.Failure()}
	case l.state == verifying:
		return Peeked{Verdict: status.Verdict{Object: l.verdict.Object}, Missing: explain.Unverified(l.subject(), l.verdict)}
	}
	return Peeked{Verdict: status.Verdict{Object: l.verdict.Object}, Missing: explain.Pending(l.subject(), l.verdict)}
}
