package status

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/external/internal/fieldpath"
	"github.com/kubestatus/kubestatus/external/internal/phrase"
	"github.com/kubestatus/kubestatus/external/protocol"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// State is how a wait stands. Of two states, the greater one decides.
type State int

// The states of a wait.
const (
	// Unread is for objects that have not been read yet.
	Unread State = iota
	Ready
	// Unresolved is ready but for the host names that must be looked up.
	Unresolved
	Pending
	Failed
)

// Verdict is what one look at the objects shows.
type Verdict struct {
	State State
	// Object is the one that it is about, or the first that holds up several. It may be nil.
	Object *Object
	// NotFound is set when no object matches.
	NotFound bool
	// Reason completes a sentence about the object, as in "has no IP address". It is "" when Ready.
	Reason string
	// Seen is what the object does have, and Hints are sentences that name the way out.
	Seen  []string
	Hints []string
	// Absent lists the query's paths that found nothing.
	Absent []fieldpath.Path
	// LacksStatus is set when ready is waiting for a status that the kind may be unable to have.
	LacksStatus bool
	// PodSelector finds the pods of a workload that is not ready.
	PodSelector string

	// The rest is set when Ready or Unresolved.

	Result map[string]string
	// Address is the first IP, else the first host name, whatever fields replace in Result.
	Address string
	// ToProbe has one address of each family that is asked for.
	ToProbe   []string
	Hostnames []string
	// Identity is the same for verdicts with the same uid, addresses and fields.
	Identity string

	// These are for the Set.
	addresses     address.List
	wanted        []protocol.Address
	hasNoBalancer bool
}

// Lookups maps each of a verdict's Hostnames, in lower case, to its IPs.
type Lookups map[string][]netip.Addr

func (r *Rules) newJudgement(kind kinds.Kind, object Object) *judgement {
	status := object.JSON.Get("status")
	return &judgement{
		Verdict: Verdict{State: Ready, Object: &object}, rules: r, kind: kind, known: rulesOf(kind),
		object: object, spec: object.JSON.Get("spec"), status: status, conditions: conditionsIn(status), values: map[string]string{},
	}
}

func (r *Rules) judge(kind kinds.Kind, object Object, lookups Lookups) Verdict {
	j := r.newJudgement(kind, object)
	if object.Terminating {
		j.hold("is being deleted")
		j.seeFinalizers()
		if j.known.describeDeletion != nil {
			j.known.describeDeletion(j)
		}
		return j.Verdict
	}
	if r.Absent {
		return j.Verdict
	}
	j.checkGeneration()
	addresses := j.checkAddresses(lookups)
	j.checkFields()
	j.checkConditions()
	j.checkReady()
	j.seeTroubles()
	if j.State <= Unresolved {
		j.Result = addresses.Result()
		j.Result[protocol.ResultName] = object.Name
		j.Result[protocol.ResultNamespace] = object.Namespace
		j.Result[protocol.ResultUID] = object.UID
		j.Address, j.Hostnames = j.Result[protocol.ResultAddress], addresses.Hostnames
		j.ToProbe, j.addresses, j.wanted = addresses.ToProbe(j.wantedAddresses()), addresses, j.wantedAddresses()
		j.Identity = fmt.Sprintf("%q %q", j.Result, j.values)
		switch {
		case r.All:
			// A status is large and changes often, and no result of several objects has one.
		case r.statusMayBeSecret():
			j.Result[protocol.ResultStatus] = "{}"
		default:
			j.Result[protocol.ResultStatus] = statusJSON(j.status)
		}
		maps.Copy(j.Result, j.values)
	}
	return j.Verdict
}

func statusJSON(status gjson.Result) string {
	switch status.Type {
	case gjson.Null:
		return "{}"
	case gjson.String:
		return status.Raw
	}
	return fieldpath.Text(status)
}

// judgement is a verdict on one object, as the checks build it up.
type judgement struct {
	Verdict
	rules        *Rules
	kind         kinds.Kind
	known        kindRules
	object       Object
	spec, status gjson.Result
	conditions   conditionLists
	values       map[string]string
	// stale is set when the status describes an earlier spec, and so can fail nothing.
	stale bool
}

// raise keeps the first reason for the greatest state.
func (j *judgement) raise(state State, format string, args ...any) {
	if state > j.State {
		j.State, j.Reason = state, fmt.Sprintf(format, args...)
	}
}

func (j *judgement) hold(format string, args ...any) { j.raise(Pending, format, args...) }
func (j *judgement) fail(format string, args ...any) { j.raise(Failed, format, args...) }

func (j *judgement) see(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(j.Seen, line) {
		j.Seen = append(j.Seen, line)
	}
}

func (j *judgement) hint(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(j.Hints, line) {
		j.Hints = append(j.Hints, line)
	}
}

func (j *judgement) seeFinalizers() {
	var names []string
	for _, name := range j.object.JSON.Get("metadata.finalizers").Array() {
		names = append(names, phrase.OneLine(name.Str))
	}
	if len(names) > 0 {
		j.see("held by finalizers %s", phrase.ListOf(names))
	}
}
