package blocks

import (
	"time"

	"github.com/kubestatus/kubestatus/external/internal/hold"
	"github.com/kubestatus/kubestatus/external/internal/status"
)

// move is the last edit that a plan expected to move the address. It is in Terraform's state, so that a second try
// holds as the first did, and later programs must still read it.
type move struct {
	// Before is nil if there is none.
	Before *sighting `json:"before"`
	// At is when the edit had been applied, by the clock of the machine that ran Terraform.
	At time.Time `json:"at"`
}

// doubtOf is a hold.DoubtOf for a wait that started then.
func (c *Call) doubtOf(now status.Baseline, started time.Time, ahead time.Duration) *hold.Doubt {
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
		return &hold.Doubt{Edited: started, Since: planned.Seen, IsEdited: true, AnyWarning: true}
	case before != nil && isOlderThanEdit(before) && !now.Edited.Add(ahead).After(moved.Add(time.Second)):
		// The plan expected a move, and nothing has been edited since.
		return &hold.Doubt{Edited: moved, Since: before.Seen, IsEdited: true, AnyWarning: c.Step != Read}
	case now.Moving == "" || !now.HasAddressOf(planned.Baseline):
		return nil
	case !planned.IsUnanswered():
		return hold.Unedited(planned.Baseline)
	}
	// An earlier apply, or somebody else, has made an edit, which may have been a moving one.
	d := &hold.Doubt{Edited: planned.Edited.Add(ahead), Since: planned.Edited, IsEdited: true, AnyWarning: c.Step == Owed}
	if before != nil && now.HasAddressOf(before.Baseline) {
		d.Edited, d.Since = moved, before.Seen
	} else if c.notes.SeesEdits && c.Step != Owed {
		d.Edited = time.Time{}
	}
	return d
}
