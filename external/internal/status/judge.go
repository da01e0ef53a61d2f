package status

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/external/internal/readiness"
	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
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
	// IsImpossible is set on a failure that no object of the kind could escape.
	IsImpossible bool
	// Reason completes a sentence about the object, as in "has no IP address". It is "" when Ready.
	Reason string
	// Seen is what the object does have, and Hints are sentences that name the way out.
	Seen  []string
	Hints []string
	// Absent lists the query's paths that found nothing.
	Absent []fieldpath.Path
	// PodSelector finds the pods of a workload that is not ready.
	PodSelector string

	// HeldUpBy has the verdicts on the first few objects of a release that are not ready.
	HeldUpBy []Verdict
	// Undated may be nil. FailedAt is when a failure began that its controller retries, and otherwise zero.
	Undated  *Undated
	FailedAt time.Time
	// Notes stay true even if the wait holds.
	Notes []string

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
	parts                                   []*Verdict
	addresses                               address.List
	wanted                                  []protocol.Address
	hasNoBalancer, lacksStatus, saysNothing bool
}

// Parts returns the verdicts on single objects that may rest on an old status. Of a failure, they are all that have failed.
func (v Verdict) Parts() []*Verdict {
	if v.parts == nil && v.Object != nil {
		return []*Verdict{&v}
	}
	return v.parts
}

// MayClear reports whether this is a failure that the controllers retry.
func (v Verdict) MayClear() bool {
	return len(v.Parts()) > 0 && !slices.ContainsFunc(v.Parts(), func(part *Verdict) bool { return part.FailedAt.IsZero() })
}

// Lookups maps each of a verdict's Hostnames, in lower case, to its IPs.
type Lookups map[string][]netip.Addr

func (r *Rules) newJudgement(kind kinds.Kind, object Object) *judgement {
	return &judgement{
		Check: readiness.NewCheck(kind, object.JSON, r.CheckGeneration && !r.valuesOnly), rules: r, kind: kind,
		object: object, spec: object.JSON.Get("spec"), status: object.JSON.Get("status"), values: map[string]string{},
	}
}

func (r *Rules) judge(kind kinds.Kind, object Object, lookups Lookups) Verdict {
	j := r.newJudgement(kind, object)
	if object.Terminating {
		j.Hold("is being deleted")
		for _, seen := range heldByFinalizers(object) {
			j.See("%s", seen)
		}
		if kind.Is("", "Namespace") {
			// Its conditions say what is left in it.
			j.SeeTroubles()
		}
		return j.verdict()
	}
	if r.Absent {
		return j.verdict()
	}
	j.checkGeneration()
	addresses := j.checkAddresses(lookups)
	j.checkFields()
	if !r.valuesOnly {
		j.RequireConditions(r.Conditions, r.FailConditions)
		j.checkReady()
	}
	j.SeeTroubles()
	v := j.verdict()
	v.Undated = j.undated(v.State, lookups)
	if v.State <= Unresolved {
		v.Result = addresses.Result()
		v.Result[protocol.ResultName] = object.Name
		v.Result[protocol.ResultNamespace] = object.Namespace
		v.Result[protocol.ResultUID] = object.UID
		v.Address, v.Hostnames = v.Result[protocol.ResultAddress], addresses.Hostnames
		v.ToProbe, v.addresses, v.wanted = addresses.ToProbe(j.wantedAddresses()), addresses, j.wantedAddresses()
		v.Identity = fmt.Sprintf("%q %q", v.Result, j.values)
		switch {
		case r.All:
			// A status is large and changes often, and no result of several objects has one.
		case r.statusMayBeSecret():
			v.Result[protocol.ResultStatus] = "{}"
		default:
			v.Result[protocol.ResultStatus] = statusJSON(j.status)
		}
		maps.Copy(v.Result, j.values)
	}
	return v
}

// checkGeneration holds the wait while the status, or a condition that the wait leans on, describes an earlier spec.
func (j *judgement) checkGeneration() {
	leanedOn := j.rules.Conditions
	if len(leanedOn) == 0 {
		// Controllers may leave an old failure in place, so one counts only if no awaited condition vouches for the generation.
		leanedOn = j.rules.FailConditions
	}
	j.RequireCurrent(leanedOn)
	if len(j.wantedAddresses())+len(j.rules.fields) > 0 {
		j.RequireCurrentValues()
	}
}

func (j *judgement) checkReady() {
	hasRule := readiness.HasRule(j.kind)
	if j.rules.Ready && (hasRule || !slices.Contains(j.rules.withoutStatus, j.kind.Resource())) {
		j.RequireReady()
		j.lacksStatus = !hasRule && !j.status.Exists()
	}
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
	*readiness.Check
	rules        *Rules
	kind         kinds.Kind
	object       Object
	spec, status gjson.Result
	values       map[string]string

	absent                                 []fieldpath.Path
	unresolved, lacksStatus, hasNoBalancer bool
}

// verdict has all but the values.
func (j *judgement) verdict() Verdict {
	v := Verdict{
		State: Ready, Object: new(j.object), Reason: j.Reason, Seen: j.Seen, Hints: j.Hints, FailedAt: j.FailedAt,
		Absent: j.absent, lacksStatus: j.lacksStatus, saysNothing: j.SaysNothing, hasNoBalancer: j.hasNoBalancer,
	}
	switch {
	case j.Failed:
		v.State = Failed
	case j.Reason != "":
		v.State = Pending
	case j.unresolved:
		v.State, v.Reason = Unresolved, "has a host name that is not resolved"
	}
	if j.rules.Ready && v.State > Unresolved && !j.object.Terminating {
		v.PodSelector = j.PodSelector()
	}
	return v
}

func heldByFinalizers(object Object) []string {
	if names := lists.Map(object.JSON.Get("metadata.finalizers").Array(), gjson.Result.String); names != nil {
		return []string{"held by finalizers " + phrase.ListOf(lists.Map(names, phrase.OneLine))}
	}
	return nil
}
