package hold

import (
	"time"

	"github.com/kubestatus/kubestatus/external/internal/status"
)

// Evidence is what a wait knows of edits. ahead is how far this machine's clock is ahead of the server's.
type Evidence interface {
	// DoubtOf returns nil for an address that has come since any edit.
	DoubtOf(object status.Object, now status.Baseline, ahead time.Duration) *Doubt
	// EditOf returns when an edit was made that the status has not answered, by this machine's clock, or else zero.
	EditOf(object status.Object, now status.Undated, ahead time.Duration) time.Time
}

// Times is the Evidence of a wait that has only the object to go by.
type Times struct{}

// DoubtOf cannot tell a moving edit from any other, so it doubts only a balancer that has something to have moved it.
func (Times) DoubtOf(_ status.Object, now status.Baseline, ahead time.Duration) *Doubt {
	if len(now.Addresses) == 0 || !now.ChoosesBalancer || !now.IsUnanswered() {
		return nil
	}
	return &Doubt{Has: OldAddress, Edited: now.Edited.Add(ahead), Since: now.Edited}
}

// EditOf implements Evidence.
func (Times) EditOf(_ status.Object, now status.Undated, ahead time.Duration) time.Time {
	if !now.IsUnanswered() {
		return time.Time{}
	}
	return now.Edited.Add(ahead)
}

// Revisions is the Evidence of a wait for a release.
type Revisions struct{}

// DoubtOf implements Evidence.
func (Revisions) DoubtOf(object status.Object, now status.Baseline, ahead time.Duration) *Doubt {
	if len(now.Addresses) == 0 || now.Moving == "" {
		return nil
	}
	if edited := editIn(object.Member, now.Writes, ahead); !edited.IsZero() {
		return &Doubt{Has: OldAddress, Edited: edited, Since: object.Member.Changed, AnyWarning: true}
	}
	return Unedited(now)
}

// EditOf implements Evidence.
func (Revisions) EditOf(object status.Object, now status.Undated, ahead time.Duration) time.Time {
	return editIn(object.Member, now.Writes, ahead)
}

func editIn(member *status.Member, now status.Writes, ahead time.Duration) time.Time {
	switch {
	case member.Changed.IsZero():
	case member.IsChangedLast && now.IsUnanswered() && now.Edited.After(member.Changed):
		// A hook may have come between the revision's start and the edit. After a later revision, that time is another edit's.
		return now.Edited.Add(ahead)
	case now.Answered.Before(member.Changed):
		return member.Changed.Add(ahead)
	}
	return time.Time{}
}
