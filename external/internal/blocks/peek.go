package blocks

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/credentials"
	"github.com/kubestatus/kubestatus/external/internal/job"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/wait"
	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// notes go from a peek to the other blocks of the same plan.
type notes struct {
	// Planned is nil unless there is one object with an address that an edit could move.
	Planned *sighting `json:"planned,omitempty"`
	// Undated has the objects whose status does not name their generation, by their uids.
	Undated map[string]status.Undated `json:"undated,omitempty"`
	// Promise has the values that the plan has passed on, and Unknown names the rest.
	Promise status.Promise `json:"promise,omitempty"`
	Unknown []string       `json:"unknown,omitempty"`
	// HasResource says that the object's own resource is given, and SeesEdits that the plans have then seen each moving edit.
	HasResource bool `json:"has_resource,omitempty"`
	SeesEdits   bool `json:"sees_edits,omitempty"`
}

// sighting is an object at a time of the server's clock.
type sighting struct {
	status.Baseline
	Seen time.Time `json:"seen"`
}

// Peek looks once, and returns the result of the data source. It does not fail for anything that it finds, since that
// would also stop a destroy.
func (c *Call) Peek(ctx context.Context, options job.Options) (map[string]string, error) {
	if c.Step == LateClaim {
		return unseen, nil
	}
	options.LooksOnce = true
	j, err := job.New(ctx, c.Query, options)
	switch {
	case errors.Is(err, job.ErrWrongQuery):
		return nil, err
	case err != nil && c.Step != "":
		return unseen, nil
	case err != nil:
		return c.peekInVain(err)
	}
	defer j.Close()
	if c.Step != "" {
		return peekAtName(ctx, j), nil
	}
	return c.peekAtValues(ctx, j.Wait, j.Client)
}

func (c *Call) peekAtValues(ctx context.Context, w wait.Wait, server *cluster.Client) (map[string]string, error) {
	peeked, kind := w.Peek(ctx), w.Source.Kind()
	s, n := c.situation(w.Rules, peeked), notes{HasResource: c.facts.hasResource(), Undated: undatedIn(peeked.Parts)}
	n.SeesEdits = n.HasResource && c.facts.Unknown.Clock
	if peeked.Object != nil {
		if seen := (sighting{w.Rules.Baseline(kind, *peeked.Object), server.ServerTime().Truncate(time.Second).UTC()}); len(seen.Addresses) > 0 || seen.Moving != "" {
			n.Planned = &seen
		}
	}
	unknown, before, readsBalancer := c.facts.Unknown, n.Planned, w.Rules.ReadsBalancer(kind)
	inputsChanged := c.facts.hasResource() && unknown.Inputs
	s.isEdited = inputsChanged && !s.isNew && s.isPending && (len(w.Rules.Fields) > 0 || !readsBalancer)
	switch {
	case !inputsChanged || !readsBalancer || peeked.Object == nil:
	case s.isPending && c.facts.editsMovingParts(*peeked.Object):
		s.isMoved = true
	case !s.isNew && !s.isEdited && before.IsUnanswered() && before.Seen.Sub(before.Edited) < w.Rules.MoveTimeout:
		// The edit went in under -target, or in an apply that failed elsewhere.
		s.isMoved = true
	}
	d := decide(s)
	for key := range peeked.Values {
		isField := strings.HasPrefix(key, protocol.PrefixField) || key == protocol.ResultStatus || !readsBalancer && slices.Contains(status.AddressKeys(), key)
		if d.hidesAll || d.hidesFields && isField {
			delete(peeked.Values, key)
		}
	}
	n.Promise = w.Rules.Promise(kind, peeked.Values)
	return c.answer(w.Rules, peeked, d, n, before)
}

// peekInVain is for a cluster whose settings cannot be used.
func (c *Call) peekInVain(problem error) (map[string]string, error) {
	query, err := protocol.Parse(c.Query)
	if err != nil {
		return nil, err
	}
	rules := status.Compile(query)
	rules.Recipient = status.ForBlocks
	peeked := wait.Peeked{Finding: wait.Unreadable, Reason: "The cluster cannot be read: " + strings.TrimSuffix(problem.Error(), ".") + "."}
	if errors.Is(problem, credentials.ErrNoCluster) {
		peeked.Finding = wait.NoLogin
	}
	return c.answer(rules, peeked, decide(c.situation(rules, peeked)), notes{}, nil)
}

// situation has all but what depends on the object's edits.
func (c *Call) situation(rules *status.Rules, peeked wait.Peeked) situation {
	unknown := c.facts.Unknown
	_, hasAddresses := peeked.Values[protocol.ResultAddress]
	return situation{
		isLate: !unknown.Clock, allowsUnknown: c.allowsUnknown, isPending: unknown.Pending, isNew: unknown.InputsID, isReplaced: unknown.UID,
		triggersChanged: unknown.Triggers || c.facts.HasTriggers && unknown.Inputs && !unknown.InputsID,
		guessChanged:    c.facts.HasGuess && !unknown.Guess && unknown.Inputs && !unknown.InputsID,
		finding:         peeked.Finding, hasAddresses: hasAddresses, isInState: c.facts.hasResource() && !unknown.UID,
		hasFields: !slices.ContainsFunc(rules.Fields, func(f protocol.Field) bool {
			_, isThere := peeked.Values[rules.ResultKey(f)]
			return !isThere
		}),
	}
}

func (c *Call) answer(rules *status.Rules, peeked wait.Peeked, d decision, n notes, before *sighting) (map[string]string, error) {
	if c.facts.Unknown.Constant {
		return nil, errors.New("this version of Terraform does not show which values are known in the way that the wait needs; upgrade kubestatus")
	}
	values, known := map[string]*string{}, outputsOf(rules, peeked.Values)
	for _, key := range keysOf(rules) {
		if value, isKnown := known[key]; isKnown {
			values[key] = &value
		} else {
			values[key], n.Unknown = nil, append(n.Unknown, key)
		}
	}
	if !d.holds {
		before = nil
	}
	return map[string]string{
		"values": encode.JSON(values), "notes": encode.JSON(n), "before": encode.JSON(before), "question": c.question(), "seen": n.fingerprint(),
		"waits": strconv.FormatBool(d.waits), "restarts": strconv.FormatBool(d.restarts), "stop": string(d.stop),
		"reason": peeked.Reason, "way_out": d.wayOut,
	}, nil
}

// question is a hash of what is asked, but not of whom or for how long.
func (c *Call) question() string {
	asked := maps.Clone(c.Query)
	maps.DeleteFunc(asked, func(key, value string) bool {
		return value == "" || key == protocol.KeyTimeout || key == protocol.KeyMoveTimeout || slices.Contains(protocol.CredentialKeys(), key)
	})
	return encode.Hash(encode.JSON(asked))
}

// undatedIn takes only the first few, since the notes must fit into a variable. The rest go by their times alone.
func undatedIn(parts []*status.Verdict) map[string]status.Undated {
	const most = 200
	found := map[string]status.Undated{}
	for _, part := range parts {
		if part.Undated != nil && len(found) < most {
			found[part.Object.UID] = *part.Undated
		}
	}
	return found
}

// fingerprint changes when the address, a moving part or the spec behind an undated status does, whoever has changed it.
func (n notes) fingerprint() string {
	var seen []any
	if n.Planned != nil && len(n.Planned.Addresses) > 0 {
		seen = []any{n.Planned.Addresses, n.Planned.Moving}
		if n.HasResource {
			// An edit that was made and undone, both times with no wait, leaves no other trace.
			seen = append(seen, n.Planned.Edited)
		}
	}
	for _, uid := range slices.Sorted(maps.Keys(n.Undated)) {
		seen = append(seen, n.Undated[uid].Spec)
	}
	return encode.Hash(encode.JSON(seen))
}
