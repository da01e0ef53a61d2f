// Package hold keeps a wait from taking an address, a status or a failure that may be from before an edit.
package hold

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// Source is the cluster, as a hold needs it. *cluster.Target is the real one.
type Source interface {
	Kind() kinds.Kind
	ServerTime() time.Time
	Unfinished(context.Context, status.Object) (cluster.Unfinished, error)
}

// Hold is that of one wait. The zero Hold doubts nothing.
type Hold struct {
	Source   Source
	Rules    *status.Rules
	Evidence Evidence
	Started  time.Time
	Timeout  time.Duration
}

// Doubts has one for each object of the verdict that is in doubt.
func (h Hold) Doubts(verdict status.Verdict) (doubts []*Doubt) {
	if h.Evidence == nil || h.Rules.MoveTimeout == 0 {
		return nil
	}
	for _, part := range verdict.Parts() {
		if d := h.doubtOf(part); d != nil {
			if d.object, doubts = part.Object, append(doubts, d); verdict.Object == nil {
				d.Has = fmt.Sprintf("includes %s, which %s", d.object.Label(), d.Has)
			}
		}
	}
	return doubts
}

func (h Hold) doubtOf(own *status.Verdict) *Doubt {
	object, kind, ahead := *own.Object, h.Source.Kind(), time.Since(h.Source.ServerTime())
	if object.Member != nil {
		kind = object.Member.Kind
	}
	if !own.FailedAt.IsZero() && own.FailedAt.Add(ahead).Before(h.Started.Add(time.Second)) {
		return h.timed(&Doubt{Has: "has that failure from before this wait", Edited: h.Started})
	}
	d := h.Evidence.DoubtOf(object, h.Rules.Baseline(kind, object), ahead)
	if d != nil {
		h.timed(d).source = h.Source
	}
	if own.Undated != nil {
		old := h.timed(&Doubt{Has: "still has its status from before the edit", Edited: h.Evidence.EditOf(object, *own.Undated, ahead)})
		if !old.Edited.IsZero() && (d == nil || old.until.After(d.until)) {
			return old
		}
	}
	return d
}

// timed ends a doubt in time for the rest of the wait to pass, since an edit may keep the status as it is.
func (h Hold) timed(d *Doubt) *Doubt {
	const timeToConfirm = 4 * time.Second
	limit := max(min(h.Rules.MoveTimeout, h.Timeout-h.Rules.Settle-timeToConfirm), 0)
	gets := min(cmp.Or(d.Within, h.Rules.MoveTimeout), h.Rules.MoveTimeout)
	d.Within, d.until = min(gets, limit), h.Started.Add(min(d.Edited.Add(gets).Sub(h.Started), limit))
	return d
}

// Grace returns how long a failure still gets to clear, and a sentence that says why. It gets no time unless it may be an
// old one in each object that has failed.
func (h Hold) Grace(verdict status.Verdict) (time.Duration, string) {
	doubts := h.Doubts(verdict)
	if len(doubts) == 0 || len(doubts) < len(verdict.Parts()) {
		return 0, ""
	}
	first := slices.MinFunc(doubts, func(a, b *Doubt) int { return a.until.Compare(b.until) })
	return time.Until(first.until), "It " + first.Waiting()
}
