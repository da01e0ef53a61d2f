package wait

import (
	"context"
	"errors"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/verify"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/pause"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

const (
	// LoginLimit is how long a peek gives a credential plugin, which may be waiting for a person.
	LoginLimit = time.Minute
	// blipLimit is how long a peek retries a fault.
	blipLimit = 5 * time.Second
)

// Finding is how the objects stand at one look.
type Finding int

// The findings.
const (
	// Ready has all that is asked.
	Ready Finding = iota
	// NotYet may be mended by waiting.
	NotYet
	// Failed may be mended only by a change.
	Failed
	// Impossible is a question that no object could answer.
	Impossible
	// Unreadable says nothing of the objects.
	Unreadable
	// NoLogin is Unreadable for want of credentials that serve.
	NoLogin
)

// Peeked is what one look found.
type Peeked struct {
	Finding Finding
	// Reason says why it is not Ready.
	Reason string
	// Values has the keys of the result that are there, whether the objects are ready or not.
	Values map[string]string
	// Object is nil unless the query is about one, which exists.
	Object *status.Object
	// Parts are those of the verdict.
	Parts []*status.Verdict
}

// Peek reads the objects once, without settling or probing. It waits for an answer, but never for a value.
func (w Wait) Peek(ctx context.Context) Peeked {
	p := &peek{lookUp: w.Checks.Resolve}
	w.Timeout, w.Checks = 0, verify.Checks{}
	p.loop = w.newLoop()
	p.looksOnce = true
	defer p.observer.Close()
	ctx, cancel := context.WithTimeout(ctx, LoginLimit+blipLimit)
	defer cancel()

	p.handle(ctx, p.observer.Next(ctx, nil))
	p.retryUntil = time.Now().Add(blipLimit)
	for p.fault != nil && !p.fault.NotServed && p.state != failed && p.mayRetry(ctx) {
		p.handle(ctx, p.observer.Next(ctx, nil))
	}
	switch {
	case p.fault != nil && p.fault.NotServed:
		return Peeked{Finding: NotYet, Reason: p.failure(p.verdict).Headline}
	case p.fault != nil && p.fault.IsLogin:
		return Peeked{Finding: NoLogin, Reason: p.failure(p.verdict).Error()}
	case p.fault != nil || p.objects == nil:
		return Peeked{Finding: Unreadable, Reason: p.failure(p.verdict).Error()}
	}
	verdict := p.resolved(ctx, p.objects, p.verdict)
	peeked := Peeked{Values: verdict.Result, Parts: verdict.Parts()}
	if !w.Rules.All {
		peeked.Object = verdict.Object
	}
	if verdict.State != status.Ready {
		peeked.Finding, peeked.Reason, peeked.Values = NotYet, explain.Pending(p.subject(), verdict), p.valuesThere(ctx)
	}
	switch {
	case p.noAnswer != nil:
		return Peeked{Finding: Unreadable, Reason: p.failure(*p.noAnswer).Error()}
	case p.impossible != nil:
		peeked.Finding, peeked.Reason = Impossible, p.failure(*p.impossible).Error()
	case verdict.State == status.Failed && !verdict.MayClear():
		peeked.Finding, peeked.Reason = Failed, p.failure(verdict).Error()
	case verdict.Object != nil && !kinds.IsBuiltInGroup(w.Source.Kind().Group):
		// Only a new version of the CRD could bring such a path.
		if verdict.Hints = pathsNotInSchema(ctx, w.Source, w.Source.Kind(), verdict.Absent); verdict.State == status.Pending && verdict.Hints != nil {
			peeked.Finding, peeked.Reason = Failed, p.failure(verdict).Error()
		}
	}
	return peeked
}

// peek judges the objects of one list in several ways.
type peek struct {
	*loop
	lookUp     verify.Resolver
	retryUntil time.Time
	// These are set by any of the verdicts.
	noAnswer, impossible *status.Verdict
}

func (p *peek) mayRetry(ctx context.Context) bool {
	return time.Now().Before(p.retryUntil) && ctx.Err() == nil
}

func (p *peek) failure(verdict status.Verdict) *explain.Failure {
	return explain.Outcome{Subject: p.subject(), Cluster: p.Source.String(), Verdict: verdict, Fault: p.fault}.Failure()
}

// resolved returns the verdict on the objects, once any host names have been looked up.
func (p *peek) resolved(ctx context.Context, objects *status.Set, verdict status.Verdict) status.Verdict {
	if verdict.IsImpossible {
		p.impossible = &verdict
	}
	if verdict.State != status.Unresolved {
		return verdict
	}
	lookups, err := p.lookUp.All(ctx, verdict.Hostnames)
	for errors.Is(err, verify.ErrNoAnswer) && p.mayRetry(ctx) && pause.For(ctx, time.Second) {
		lookups, err = p.lookUp.All(ctx, verdict.Hostnames)
	}
	if err == nil {
		return objects.WithLookups()(lookups)
	}
	verdict.Result, verdict.Hints = nil, []string{"Lookup: " + err.Error()}
	if errors.Is(err, verify.ErrNoAnswer) {
		p.noAnswer = &verdict
	}
	return verdict
}

// valuesThere leaves out the status, which will have changed by the time that the objects are ready.
func (p *peek) valuesThere(ctx context.Context) map[string]string {
	resultBy := func(rules *status.Rules) map[string]string {
		objects := p.objects.With(rules)
		return p.resolved(ctx, objects, p.schemas.checkPaths(ctx, objects.Verdict())).Result
	}
	values := resultBy(p.Rules.ForValues())
	if delete(values, protocol.ResultStatus); values != nil {
		return values
	}
	values = map[string]string{}
	for _, part := range p.Rules.Parts() {
		result := resultBy(part.Rules)
		for _, key := range part.Keys {
			if value, isThere := result[key]; isThere {
				values[key] = value
			}
		}
	}
	return values
}
