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

// planEvidence is the hold.Evidence of a wait that a plan has looked at.
type planEvidence struct {
	*Call
	started     time.Time
	moveTimeout time.Duration
}

// EditOf implements hold.Evidence.
func (c planEvidence) EditOf(object status.Object, now status.Undated, ahead time.Duration) time.Time {
	switch planned, wasSeen := c.notes.Undated[object.UID]; {
	case !wasSeen:
		return hold.Times{}.EditOf(object, now, ahead)
	case now.Spec != planned.Spec && (now.Status == planned.Status || now.IsUnanswered()):
		return c.started
	case now.Status != planned.Status || c.notes.SeesEdits && c.Step == Read:
		// After an edit that a plan did not see, a gate runs or a check is owed.
		return time.Time{}
	default:
		return hold.Times{}.EditOf(object, planned, ahead)
	}
}

// DoubtOf implements hold.Evidence.
func (c planEvidence) DoubtOf(object status.Object, now status.Baseline, ahead time.Duration) *hold.Doubt {
	planned, before := c.notes.Planned, c.move.Before
	// An address that came after a plan is still an old one if the edit came after it.
	isOlderThanEdit := func(s *sighting) bool { return now.HasAddressOf(s.Baseline) || now.UID == s.UID && now.IsUnanswered() }
	// A timestamp has whole seconds.
	moved, crossed := c.move.At.Add(time.Second), c.crossing(before, now, ahead)
	switch {
	case planned == nil:
		return hold.Times{}.DoubtOf(object, now, ahead)
	case len(now.Addresses) == 0:
		return nil
	case now.Moving != planned.Moving:
		// This apply has made the edit. Earlier warnings do not count, or undoing a rejected edit could never pass.
		if !isOlderThanEdit(planned) {
			return c.crossing(planned, now, ahead)
		}
		return &hold.Doubt{Has: hold.OldAddress, Edited: c.started, Since: planned.Seen, AnyWarning: true}
	case before != nil && isOlderThanEdit(before) && !now.Edited.Add(ahead).After(moved.Add(time.Second)):
		// The plan expected a move, and nothing has been edited since.
		d := &hold.Doubt{Has: hold.OldAddress, Edited: moved, Since: before.Seen, AnyWarning: c.Step != Read}
		if before.Moving == now.Moving && before.IsUnanswered() {
			// The edit went in before that plan, under -target or in an apply that stopped, and may have been refused since.
			d.Since, d.AnyWarning = before.Edited, d.AnyWarning && before.Seen.Sub(before.Edited) < c.moveTimeout
		}
		return d
	case now.Moving == "":
		return nil
	case crossed != nil || !now.HasAddressOf(planned.Baseline):
		return crossed
	case c.Step != Read && now.Edited.Equal(now.Answered) && now.Edited.After(object.JSON.Get("metadata.creationTimestamp").Time()):
		// No plan has seen which of the two came first.
		return &hold.Doubt{Has: earlierAnswer, Edited: now.Answered.Add(ahead), Within: 10 * time.Second, Since: now.Edited}
	case !planned.IsUnanswered():
		return hold.Unedited(planned.Baseline)
	}
	// An earlier apply, or somebody else, has made an edit, which may have been a moving one.
	d := &hold.Doubt{Has: hold.OldAddress, Edited: planned.Edited.Add(ahead), Since: planned.Edited, AnyWarning: c.Step == Owed}
	if before != nil && now.HasAddressOf(before.Baseline) {
		d.Edited, d.Since = moved, before.Seen
	} else if c.notes.SeesEdits && c.Step == Read {
		// A wait that is new has seen none, and has a gate.
		d.Edited = time.Time{}
	}
	return d
}

const earlierAnswer = "has an address that may answer an earlier edit"

// crossing is the doubt about an address that came while two edits were open. Nothing says which it answers, so the
// controller gets as long again as it would have taken for the first.
func (c planEvidence) crossing(first *sighting, now status.Baseline, ahead time.Duration) *hold.Doubt {
	if first == nil || first.UID != now.UID || first.Moving == now.Moving || !first.IsUnanswered() || now.IsUnanswered() || now.Answered.Sub(first.Edited) >= c.moveTimeout {
		return nil
	}
	// Each of the times has whole seconds.
	return &hold.Doubt{Has: earlierAnswer, Edited: now.Answered.Add(ahead), Within: now.Answered.Sub(first.Edited) + 3*time.Second, Since: first.Seen}
}
