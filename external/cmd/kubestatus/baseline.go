package main

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"sync"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/verify"
	"github.com/kubestatus/kubestatus/internal/plan"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// baseline goes from a peek to a gate by way of Terraform's state, so later programs must still read it.
type baseline struct {
	status.Baseline
	Seen time.Time `json:"seen"`
}

// encode gives one word, since a plan would print JSON with a line for each member.
func (b *baseline) encode() string {
	if b == nil {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(toJSON(b, "")))
}

// baselineOf returns nil if there is no one address that an edit could move.
func (j *job) baselineOf(verdict status.Verdict) *baseline {
	if verdict.Object == nil {
		return nil
	}
	b := &baseline{j.Rules.Baseline(j.Source.Kind(), *verdict.Object), j.client.ServerTime().UTC()}
	// A balancer may get its address between the plan and the edit.
	if len(b.Addresses) == 0 && !j.Source.Kind().IsBalancer() {
		return nil
	}
	return b
}

// edit is what a plan knew of the change that a wait comes after.
type edit struct {
	// before may be nil.
	before                        *baseline
	anyEditMoves, triggersChanged bool
}

// takeEdit removes the keys that describe one.
func takeEdit(values map[string]string) (edit, error) {
	e := edit{anyEditMoves: take(values, plan.KeyAnyEditMoves) == "true", triggersChanged: take(values, plan.KeyTriggersChanged) == "true"}
	// A state of the second format has the JSON itself.
	if decoded, err := base64.StdEncoding.DecodeString(values[plan.KeyBaseline]); err == nil {
		values[plan.KeyBaseline] = string(decoded)
	}
	err := takeJSON(values, plan.KeyBaseline, &e.before)
	return e, err
}

// takeJSON leaves target as it is if the key is unset.
func takeJSON(values map[string]string, key string, target any) error {
	if text := take(values, key); text != "" && json.Unmarshal([]byte(text), target) != nil {
		return wrongQuery(&protocol.Error{Key: key, Problem: "is not what a peek returned"})
	}
	return nil
}

// holdForMove keeps the wait from taking the address from before an edit.
func (j *job) holdForMove(e edit) {
	if e.before == nil || j.Rules.MoveTimeout == 0 {
		return
	}
	// An edit may keep the address, so the hold must end in time for the rest of the wait to pass.
	const timeToConfirm = 4 * time.Second
	before, started, timeout := e.before, time.Now(), max(min(j.Rules.MoveTimeout, j.Timeout-j.Checks.Settle-timeToConfirm), 0)
	// The plan itself may have come after an edit, one that went in under -target or in an apply that failed elsewhere.
	editedEarlier := !before.Edited.IsZero()
	editedLately := editedEarlier && before.Seen.Sub(before.Edited) < j.Rules.MoveTimeout
	workSince, warningsSince := cmp.Or(before.Edited, before.Seen), before.Seen
	if editedLately {
		warningsSince = before.Edited
	}

	var firstLook sync.Once
	j.Checks.Move = func(object status.Object) *verify.Move {
		now := j.Rules.Baseline(j.Source.Kind(), object)
		firstLook.Do(func() {
			// An address that came after the plan is still an old one if the edit came after it.
			if !now.Edited.IsZero() {
				before.Addresses = now.Addresses
			}
		})
		mayMove := editedLately || e.triggersChanged || now.MovingSpec != before.MovingSpec || e.anyEditMoves && now.Spec != before.Spec
		if !now.HasAddressOf(before.Baseline) || !mayMove && !editedEarlier {
			return nil
		}
		move := &verify.Move{Started: started, Unfinished: func(ctx context.Context) (cluster.Unfinished, error) {
			open, err := j.client.Unfinished(ctx, object)
			if open.Work.Last.Before(workSince) {
				open.Work = cluster.Event{}
			}
			// An old edit has had its time, and only work that is still under way is taken to be about it.
			if !mayMove || open.Warning.Last.Before(warningsSince) {
				open.Warning = cluster.Event{}
			}
			return open, err
		}}
		if mayMove {
			move.Timeout = timeout
		}
		return move
	}
}
