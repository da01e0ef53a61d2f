package blocks

import (
	"context"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/verify"
	"github.com/kubestatus/kubestatus/external/internal/wait"
)

// move is the last edit that a plan expected to move the address. It is in Terraform's state, so that a second try
// holds as the first did, and later programs must still read it.
type move struct {
	// Before is nil if there is none.
	Before *sighting `json:"before"`
	// At is when the edit had been applied, by the clock of the machine that ran Terraform.
	At time.Time `json:"at"`
}

// doubt is a reason to think that an object's address is an old one.
type doubt struct {
	// edited starts the time that the controller gets. It is zero if that time is over, or was never due.
	edited time.Time
	// since is when the controller's events start to count.
	since time.Time
	// isEdited says that an edit is known. anyWarning counts a warning of unknown origin too.
	isEdited, anyWarning bool
}

// hold keeps a wait from taking the address from before an edit.
func (c *Call) hold(w wait.Wait, server Server) verify.MoveHold {
	if c.notes.Planned == nil || w.Rules.MoveTimeout == 0 {
		return nil
	}
	// An edit may keep the address, so the hold must end in time for the rest of the wait to pass.
	const timeToConfirm = 4 * time.Second
	started, limit := time.Now(), max(min(w.Rules.MoveTimeout, w.Timeout-w.Checks.Settle-timeToConfirm), 0)
	return func(object status.Object) *verify.Move {
		d := c.doubtOf(w.Rules.Baseline(w.Source.Kind(), object), started, time.Since(server.ServerTime()))
		if d == nil {
			return nil
		}
		until := d.edited.Add(w.Rules.MoveTimeout)
		if until.After(started.Add(limit)) {
			until = started.Add(limit)
		}
		return &verify.Move{Until: until, Limit: limit, IsEdited: d.isEdited, Unfinished: func(ctx context.Context) (cluster.Unfinished, error) {
			open, err := server.Unfinished(ctx, object)
			if !d.anyWarning {
				open.Warning = open.Refusal
			}
			for _, event := range []*cluster.Event{&open.Warning, &open.Work} {
				if event.Last.Before(d.since) {
					*event = cluster.Event{}
				}
			}
			return open, err
		}}
	}
}

// doubtOf returns nil for an address that has come since any edit. ahead is how far this machine's clock is ahead of the server's.
func (c *Call) doubtOf(now status.Baseline, started time.Time, ahead time.Duration) *doubt {
	planned, before := c.notes.Planned, c.move.Before
	// An address that came after a plan is still an old one if the edit came after it.
	isOlderThanEdit := func(s *sighting) bool { return now.HasAddressOf(s.Baseline) || now.UID == s.UID && now.IsUnanswered() }
	// A timestamp has whole seconds.
	moved := c.move.At.Add(time.Second)
	switch {
	case len(now.Addresses) == 0:
		return nil
	case now.Moving != planned.Moving:
		// This apply has made the edit. Earlier warnings do not count, or undoing a rejected edit could never pass.
		if !isOlderThanEdit(planned) {
			return nil
		}
		return &doubt{edited: started, since: planned.Seen, isEdited: true, anyWarning: true}
	case before != nil && isOlderThanEdit(before) && !now.Edited.Add(ahead).After(moved.Add(time.Second)):
		// The plan expected a move, and nothing has been edited since.
		return &doubt{edited: moved, since: before.Seen, isEdited: true, anyWarning: c.Step != Read}
	case now.Moving == "" || !now.HasAddressOf(planned.Baseline):
		return nil
	case !planned.IsUnanswered():
		// The removal of a part may leave no trace but the controller's events.
		return &doubt{since: planned.Answered.Add(time.Second)}
	}
	// An earlier apply, or somebody else, has made an edit, which may have been a moving one.
	d := &doubt{edited: planned.Edited.Add(ahead), since: planned.Edited, isEdited: true, anyWarning: c.Step == Owed}
	if before != nil && now.HasAddressOf(before.Baseline) {
		d.edited, d.since = moved, before.Seen
	} else if c.notes.SeesEdits && c.Step != Owed {
		d.edited = time.Time{}
	}
	return d
}
