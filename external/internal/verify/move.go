package verify

import (
	"context"
	"fmt"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
)

// statusLag is how long after its report of success a controller may still be writing the address.
const statusLag = 2 * time.Second

// MoveHold keeps a wait from taking the address that an object had before an edit, since nothing on a Service or an
// Ingress says whether its controller has seen the edit. It returns nil for an object that awaits no move.
type MoveHold func(status.Object) *Move

// Move is an edit that may yet move an object's address.
type Move struct {
	// Until is when the old address is taken to be the right one, if nothing is unfinished. Limit is the time that this gives.
	Until time.Time
	Limit time.Duration
	// IsEdited is false if no edit is known, and only the controller's events could show one.
	IsEdited bool
	// Unfinished returns what the controller has said since the edit.
	Unfinished func(context.Context) (cluster.Unfinished, error)

	object         *status.Object
	lastUnfinished time.Time
}

func (h MoveHold) of(verdict status.Verdict) (moves []*Move) {
	for _, object := range append([]*status.Object{verdict.Object}, verdict.Members...) {
		if h == nil || object == nil {
			continue
		}
		if move := h(*object); move != nil {
			move.object, moves = object, append(moves, move)
		}
	}
	return moves
}

// about makes a reason one of the release, if the object is part of one.
func (m *Move) about(reason string) string {
	if m.object.Member == nil || reason == "" {
		return reason
	}
	return fmt.Sprintf("includes %s, which %s", m.object.Label(), reason)
}

func (m *Move) hasOldAddress() string {
	if m.IsEdited {
		return "still has its address from before the edit"
	}
	return "has an address"
}

func (m *Move) waitingReason() string {
	if time.Now().Before(m.Until) {
		return fmt.Sprintf("%s, which gets %s to move it (move_timeout)", m.hasOldAddress(), m.Limit)
	}
	return ""
}

// check returns the reason to go on holding, or "" once the old address may be taken.
func (m *Move) check(ctx context.Context) (reason string, hints []string) {
	if reason := m.waitingReason(); reason != "" {
		return reason, nil
	}
	hasOldAddress := m.hasOldAddress()
	ctx, cancel := context.WithTimeout(ctx, attemptLimit)
	defer cancel()
	const wayOut = "To accept the old address, set move_timeout = 0."
	switch open, err := m.Unfinished(ctx); {
	case err != nil:
		return hasOldAddress + ", and its events cannot be read", []string{"Events: " + err.Error()}
	case open.Warning.IsWarning:
		m.lastUnfinished = time.Now()
		if m.object.Member != nil {
			// A failure lists the events of one object by itself.
			hints = []string{open.Warning.String()}
		}
		return fmt.Sprintf("%s, and a later warning (%s)", hasOldAddress, open.Warning.Reason), append(hints, "Mend the warning's cause, or undo the edit. "+wayOut)
	case open.Work.Reason != "":
		m.lastUnfinished = time.Now()
		return fmt.Sprintf("%s, and its controller is still at work (%s)", hasOldAddress, open.Work.Reason), []string{
			fmt.Sprintf("The controller said %q at %s. For a slow cloud, raise timeout. %s", open.Work.Message, open.Work.Last.Format(time.RFC3339), wayOut),
		}
	case time.Since(m.lastUnfinished) < statusLag:
		return hasOldAddress + ", which its controller has just accepted", nil
	}
	return "", nil
}
