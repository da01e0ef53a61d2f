// Package hold keeps a wait from taking an address that may be from before an edit.
package hold

import (
	"context"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/verify"
	"github.com/kubestatus/kubestatus/external/internal/wait"
)

// Server is the cluster, as a hold needs it. *cluster.Client is the real one.
type Server interface {
	ServerTime() time.Time
	Unfinished(context.Context, status.Object) (cluster.Unfinished, error)
}

// Doubt is a reason to think that an object's address is an old one.
type Doubt struct {
	// Edited starts the time that the controller gets, by this machine's clock. It is zero if none is due.
	Edited time.Time
	// Since is when the controller's events start to count, by the server's.
	Since time.Time
	// IsEdited says that an edit is known. AnyWarning counts a warning of unknown origin too.
	IsEdited, AnyWarning bool
}

// Unedited is the doubt about any balancer: the removal of a part may leave no trace but its controller's events.
func Unedited(now status.Baseline) *Doubt { return &Doubt{Since: now.Answered.Add(time.Second)} }

// DoubtOf returns nil for an address that has come since any edit. ahead is how far this machine's clock is ahead of the server's.
type DoubtOf func(object status.Object, now status.Baseline, ahead time.Duration) *Doubt

// While holds for each object for as long as it is in doubt.
func While(w wait.Wait, server Server, doubtOf DoubtOf) verify.MoveHold {
	if w.Rules.MoveTimeout == 0 {
		return nil
	}
	// An edit may keep the address, so the hold must end in time for the rest of the wait to pass.
	const timeToConfirm = 4 * time.Second
	limit := max(min(w.Rules.MoveTimeout, w.Timeout-w.Checks.Settle-timeToConfirm), 0)
	latest := time.Now().Add(limit)
	return func(object status.Object) *verify.Move {
		kind := w.Source.Kind()
		if object.Member != nil {
			kind = object.Member.Kind
		}
		d := doubtOf(object, w.Rules.Baseline(kind, object), time.Since(server.ServerTime()))
		if d == nil {
			return nil
		}
		until := d.Edited.Add(w.Rules.MoveTimeout)
		if until.After(latest) {
			until = latest
		}
		return &verify.Move{Until: until, Limit: limit, IsEdited: d.IsEdited, Unfinished: func(ctx context.Context) (cluster.Unfinished, error) {
			open, err := server.Unfinished(ctx, object)
			if !d.AnyWarning {
				open.Warning = open.Refusal
			}
			for _, event := range []*cluster.Event{&open.Warning, &open.Work} {
				if event.Last.Before(d.Since) {
					*event = cluster.Event{}
				}
			}
			return open, err
		}}
	}
}

// InRelease is the doubt about an object of a release, which its revisions say when to have.
func InRelease(object status.Object, now status.Baseline, ahead time.Duration) *Doubt {
	switch changed := object.Member.Changed; {
	case len(now.Addresses) == 0 || now.Moving == "":
		return nil
	case changed.IsZero() || !now.Answered.Before(changed) && !now.IsUnanswered():
		return Unedited(now)
	case now.Edited.After(changed):
		// A hook may have come between the revision's start and the edit.
		return &Doubt{Edited: now.Edited.Add(ahead), Since: changed, IsEdited: true, AnyWarning: true}
	default:
		return &Doubt{Edited: changed.Add(ahead), Since: changed, IsEdited: true, AnyWarning: true}
	}
}
