// Package observe follows the objects of a query: it lists, watches, backs off and lists again.
//
// Whenever a watch ends it lists again, because a resumed watch would replay old values.
package observe

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
)

const (
	// pollInterval is the pause between lists of what cannot be watched.
	pollInterval = time.Second
	minBackoff   = 250 * time.Millisecond
	maxBackoff   = 2 * time.Second
)

// Source is where the objects are. *cluster.Target is the real one.
type Source interface {
	List(ctx context.Context) (cluster.Snapshot, error)
	Watch(ctx context.Context, version string, deliver func(cluster.Change)) error
}

// Event is a Listed, a Changed or a Faulted.
type Event any

// Listed is every object that matches.
type Listed struct {
	Objects []status.Object
	// AfterWatch means that a watch was meant to report every change since the list before.
	AfterWatch bool
}

// Changed is what happened to one object since the last event.
type Changed struct{ cluster.Change }

// Faulted means that the objects are unknown until the next Listed.
type Faulted struct {
	Fault *cluster.Fault
	// Final is set once the fault has lasted as long as it is worth retrying.
	Final bool
}

// Observer makes a request only when it is asked for the next event. It is for one goroutine.
type Observer struct {
	source Source
	// version is where the next watch starts, or "" if a list comes next, at listAt.
	version string
	listAt  time.Time
	watch   *watch

	// hasWatched is set from the start of a watch until the next list.
	hasWatched bool
	hasListed  bool
	fault      *cluster.Fault
	// faultSince is when the present run of faults that are retried for a limited time began.
	faultSince time.Time
	backoff    time.Duration
}

// New returns an Observer whose first event is a list. Close it when done.
func New(source Source) *Observer { return &Observer{source: source} }

// Next returns the next event, or nil if ctx ends or wake has a value first.
func (o *Observer) Next(ctx context.Context, wake <-chan struct{}) Event {
	if o.version != "" {
		o.watch, o.version = startWatch(ctx, o.source, o.version), ""
		o.hasWatched = true
	}
	if o.watch != nil {
		select {
		case change := <-o.watch.changes:
			return Changed{change}
		case err := <-o.watch.ended:
			return o.afterWatch(err)
		case <-wake:
			return nil
		}
	}
	if pause := time.Until(o.listAt); pause > 0 {
		select {
		case <-time.After(pause):
		case <-wake:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
	return o.list(ctx)
}

// CheckWatch lists once if the objects are known only through a watch, which may have gone silent with no error.
// It returns nil otherwise, and if the list fails.
func (o *Observer) CheckWatch(ctx context.Context) Event {
	if !o.hasWatched || o.fault != nil {
		return nil
	}
	o.Relist()
	if listed, ok := o.list(ctx).(Listed); ok {
		return listed
	}
	return nil
}

// Relist makes the next event a fresh list.
func (o *Observer) Relist() {
	o.Close()
	o.version, o.listAt = "", time.Time{}
}

// Close ends the watch, if one is open.
func (o *Observer) Close() {
	if o.watch != nil {
		o.watch.stop()
		o.watch = nil
	}
}

func (o *Observer) list(ctx context.Context) Event {
	started, requestCtx := time.Now(), ctx
	if o.fault != nil && o.fault.RetryFor != cluster.UntilTimeout {
		// A last try that hangs must not put off the failure by much.
		var cancel context.CancelFunc
		requestCtx, cancel = context.WithTimeout(ctx, max(o.retryTimeLeft(), maxBackoff))
		defer cancel()
	}
	snapshot, err := o.source.List(requestCtx)
	if err == nil {
		o.hasListed, o.fault, o.faultSince = true, nil, time.Time{}
		o.version, o.listAt = snapshot.Version, time.Now().Add(pollInterval)
		event := Listed{snapshot.Objects, o.hasWatched}
		o.hasWatched = false
		return event
	}
	// A request that the deadline merely cut off says nothing about the cluster.
	if ctx.Err() != nil && (o.fault != nil || o.hasListed && time.Since(started) <= maxBackoff) {
		return nil
	}
	event := o.recordFault(cluster.AsFault(err), started)
	o.backOff()
	return event
}

func (o *Observer) afterWatch(err error) (event Event) {
	lasted := time.Since(o.watch.opened)
	o.Relist()
	if err != nil {
		// The list that comes next decides whether this is final.
		fault := *cluster.AsFault(err)
		fault.RetryFor = cluster.UntilTimeout
		event = o.recordFault(&fault, time.Now())
	}
	if lasted > maxBackoff && (o.fault == nil || o.fault.RetryAfter == 0) {
		o.backoff = 0
	} else {
		o.backOff()
	}
	return event
}

func (o *Observer) recordFault(fault *cluster.Fault, at time.Time) Faulted {
	o.fault = fault
	if fault.RetryFor == cluster.UntilTimeout {
		o.faultSince = time.Time{}
		return Faulted{Fault: fault}
	}
	if o.faultSince.IsZero() {
		o.faultSince = at
	}
	return Faulted{Fault: fault, Final: o.retryTimeLeft() <= 0}
}

func (o *Observer) retryTimeLeft() time.Duration { return o.fault.RetryFor - time.Since(o.faultSince) }

// backOff has jitter, so that the waits of one apply do not all return to a restarted server at once.
func (o *Observer) backOff() {
	o.backoff = min(max(2*o.backoff, minBackoff), maxBackoff)
	pause := o.backoff - rand.N(o.backoff/5)
	if o.fault != nil {
		if o.fault.RetryFor != cluster.UntilTimeout {
			pause = min(pause, o.retryTimeLeft())
		}
		if o.fault.NotServed {
			// The server is well, and asking again costs it little.
			pause = min(pause, pollInterval)
		}
		pause = max(pause, o.fault.RetryAfter)
	}
	o.listAt = time.Now().Add(pause)
}

// watchLifetime bounds how long a watch that answers pings, but sends no events, goes unnoticed.
const watchLifetime = 3 * time.Minute

// watch turns a Source's blocking Watch into channels.
type watch struct {
	opened  time.Time
	changes chan cluster.Change
	ended   chan error
	cancel  context.CancelFunc
}

func startWatch(ctx context.Context, source Source, version string) *watch {
	ctx, cancel := context.WithTimeout(ctx, watchLifetime)
	w := &watch{opened: time.Now(), changes: make(chan cluster.Change), ended: make(chan error, 1), cancel: cancel}
	go func() {
		defer close(w.ended)
		err := source.Watch(ctx, version, func(change cluster.Change) {
			select {
			case w.changes <- change:
			case <-ctx.Done():
			}
		})
		if ctx.Err() == nil {
			w.ended <- err
		}
	}()
	return w
}

// stop returns once the Source is free for a list.
func (w *watch) stop() {
	w.cancel()
	<-w.ended
}
