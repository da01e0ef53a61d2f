package hold

import (
	"context"
	"fmt"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/status"
)

// Doubt is a reason to think that an object's address, status or failure is an old one.
type Doubt struct {
	// Has says what the object has meanwhile.
	Has string
	// Edited starts the time that the controller gets, by this machine's clock. It is zero if none is due.
	Edited time.Time
	// Within makes that time shorter than move_timeout, unless it is 0.
	Within time.Duration
	// Since is when the controller's events start to count, by the server's clock.
	Since time.Time
	// AnyWarning counts a warning of unknown origin too.
	AnyWarning bool

	object *status.Object
	// until is when what it has is taken to be right, if nothing is unfinished.
	until, lastUnfinished time.Time
	// source is nil unless the doubt is about an address, of which a controller's events say more.
	source Source
}

// OldAddress is what an object has after an edit that is known.
const OldAddress = "still has its address from before the edit"

// Unedited is the doubt about any balancer: the removal of a part may leave no trace but its controller's events.
func Unedited(now status.Baseline) *Doubt {
	return &Doubt{Has: "has an address", Since: now.Answered.Add(time.Second)}
}

// Waiting is the reason to hold while the controller still has time, and otherwise "".
func (d *Doubt) Waiting() string {
	if time.Now().Before(d.until) {
		return fmt.Sprintf("%s, which gets %s to change (move_timeout)", d.Has, d.Within)
	}
	return ""
}

// Check returns the reason to go on holding, or "" once what the object has may be taken.
func (d *Doubt) Check(ctx context.Context) (reason string, hints []string) {
	if reason := d.Waiting(); reason != "" || d.source == nil {
		return reason, nil
	}
	const (
		wayOut = "To accept the old address, set move_timeout = 0."
		// statusLag is how long after its report of success a controller may still be writing the address.
		statusLag = 2 * time.Second
	)
	open, err := d.source.Unfinished(ctx, *d.object)
	if !d.AnyWarning {
		open.Warning = open.Refusal
	}
	switch {
	case err != nil:
		return d.Has + ", and its events cannot be read", []string{"Events: " + err.Error()}
	case open.Warning.IsWarning && !open.Warning.Last.Before(d.Since):
		if d.lastUnfinished = time.Now(); d.object.Member != nil {
			// A failure lists the events of one object by itself.
			hints = []string{open.Warning.String()}
		}
		return fmt.Sprintf("%s, and a later warning (%s)", d.Has, open.Warning.Reason), append(hints, "Mend the warning's cause, or undo the edit. "+wayOut)
	case open.Work.Reason != "" && !open.Work.Last.Before(d.Since):
		d.lastUnfinished = time.Now()
		return fmt.Sprintf("%s, and its controller is still at work (%s)", d.Has, open.Work.Reason), []string{
			fmt.Sprintf("The controller said %q at %s. For a slow cloud, raise timeout. %s", open.Work.Message, open.Work.Last.Format(time.RFC3339), wayOut),
		}
	case time.Since(d.lastUnfinished) < statusLag:
		return d.Has + ", which its controller has just accepted", nil
	}
	return "", nil
}
