package status

import (
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Set is the objects that a query matches, of which there may be any number. A change to one judges only that one.
type Set struct {
	rules   *Rules
	kind    kinds.Kind
	lookups Lookups

	// verdicts holds each object's own, by its key. Each key is also in exactly one of the sorted lists.
	verdicts map[string]*Verdict
	// passing is Ready or Unresolved. passedOver is the Services that a selector does not mean, as they have no balancer,
	// and the pods that have been replaced.
	passing, pending, failed, terminating, passedOver []string

	// notes has those of a release's objects, by their keys.
	notes map[string]string
	// lackingStatus has each kind of which an object has waited for a status.
	lackingStatus []kinds.Kind

	// identity is the sum of the hashes of the passing verdicts' identities, and so does not depend on their order.
	identity uint64
	// addresses, unresolved and resultBytes add up the passing verdicts, so that few changes need them united.
	addresses               address.Tally
	unresolved, resultBytes int
	// tooLarge is final, since the results that came after it were not kept.
	tooLarge bool
	// union is the last verdict on all the passing objects together.
	union Verdict
}

// NewSet judges the objects of a list. lookups is nil until the host names have been resolved.
func (r *Rules) NewSet(kind kinds.Kind, objects []Object, lookups Lookups) *Set {
	s := &Set{rules: r, kind: kind, lookups: lookups, notes: map[string]string{}, addresses: address.Tally{}, verdicts: make(map[string]*Verdict, len(objects))}
	for _, object := range objects {
		s.Put(object)
	}
	return s
}

// keyOf is the object's name in the result and in messages.
func (s *Set) keyOf(object Object) string {
	if object.Revision != nil {
		return revisionKey
	}
	if object.Member != nil {
		return object.Label() + " " + object.Member.Kind.Group
	}
	if s.rules.Namespace == protocol.AllNamespaces && object.Namespace != "" {
		return object.Namespace + "/" + object.Name
	}
	return object.Name
}

func (s *Set) listFor(verdict *Verdict) *[]string {
	switch {
	case verdict.Object.Terminating:
		return &s.terminating
	case verdict.hasNoBalancer && s.rules.HasSelector() && !s.rules.All, s.rules.Name == "" && !s.rules.Absent && s.isReplacedPod(*verdict.Object):
		return &s.passedOver
	case verdict.State == Failed:
		return &s.failed
	case verdict.State == Pending:
		return &s.pending
	}
	return &s.passing
}

// isReplacedPod tells one that has ended, such as by an eviction, and whose workload has made another in its place.
func (s *Set) isReplacedPod(object Object) bool {
	return s.kind.Is("", "Pod") && slices.Contains([]string{"Failed", "Succeeded"}, object.JSON.Get("status.phase").Str) &&
		slices.Contains([]string{"ReplicaSet", "ReplicationController"}, object.JSON.Get("metadata.ownerReferences.#(controller==true).kind").Str)
}

var identitySeed = maphash.MakeSeed()

// Put judges an object that is new or has changed.
func (s *Set) Put(object Object) {
	s.Remove(object)
	key, kind := s.keyOf(object), s.kind
	var verdict *Verdict
	switch {
	case s.rules.IsForDestroy():
		verdict = new(s.rules.judgeLeftover(object))
	case object.Revision != nil:
		verdict = new(s.rules.judgeRevision(object))
	case object.Member != nil:
		kind, verdict = object.Member.Kind, new(s.rules.judgeMember(object))
	default:
		verdict = new(s.rules.judge(kind, object, s.lookups))
	}
	for _, note := range verdict.Notes {
		s.notes[key] = note
	}
	if verdict.lacksStatus && !slices.ContainsFunc(s.lackingStatus, func(other kinds.Kind) bool { return other.Is(kind.Group, kind.Name) }) {
		s.lackingStatus = append(s.lackingStatus, kind)
	}
	list := s.listFor(verdict)
	i, _ := slices.BinarySearch(*list, key)
	s.verdicts[key], *list = verdict, slices.Insert(*list, i, key)
	s.tooLarge = s.tooLarge || s.rules.All && s.resultBytes+sizeOf(verdict.Result) > protocol.MaxResultBytes
	if s.tooLarge {
		verdict.Result, verdict.Identity = nil, ""
	}
	s.identity += maphash.String(identitySeed, verdict.Identity)
	s.count(verdict, 1)
}

// count adds a verdict to the sums, or with a step of -1 takes it out.
func (s *Set) count(verdict *Verdict, step int) {
	s.addresses.Add(verdict.addresses, step)
	s.resultBytes += step * sizeOf(verdict.Result)
	if verdict.State == Unresolved {
		s.unresolved += step
	}
}

// KindsLackingStatus returns those for whose status ready has been waiting, and which may be unable to have one.
func (s *Set) KindsLackingStatus() []kinds.Kind { return s.lackingStatus }

// Remove forgets an object.
func (s *Set) Remove(object Object) {
	key := s.keyOf(object)
	if verdict := s.verdicts[key]; verdict != nil {
		list := s.listFor(verdict)
		i, _ := slices.BinarySearch(*list, key)
		*list = slices.Delete(*list, i, i+1)
		s.identity -= maphash.String(identitySeed, verdict.Identity)
		s.count(verdict, -1)
		delete(s.verdicts, key)
		delete(s.notes, key)
	}
}

// Verdict decides how the wait stands.
func (s *Set) Verdict() Verdict {
	switch {
	case s.rules.IsForDestroy():
		return s.verdictOnLeftovers()
	case len(s.verdicts) > protocol.MaxObjects && !s.rules.IsForRelease():
		return Verdict{State: Failed, Reason: fmt.Sprintf("matches more than the limit of %d objects", protocol.MaxObjects), Hints: []string{"Narrow the selector."}}
	case s.tooLarge:
		return tooLarge()
	case s.rules.IsForRelease():
		return s.withParts(s.verdictOnRelease())
	case s.rules.Absent:
		return s.verdictOnAbsence()
	case s.rules.All:
		return s.withParts(s.verdictOnAll())
	}
	return s.verdictOnOne()
}

func (s *Set) withParts(verdict Verdict) Verdict {
	for _, key := range map[State][]string{Ready: s.passing, Unresolved: s.passing, Failed: s.failed}[verdict.State] {
		if own := s.verdicts[key]; own.State == Failed || own.Undated != nil || len(own.wanted) > 0 && (own.Object.Member != nil || s.kind.IsBalancer()) {
			verdict.parts = append(verdict.parts, own)
		}
	}
	return verdict
}

func (s *Set) verdictOnOne() Verdict {
	live := slices.Concat(s.passing, s.pending, s.failed)
	switch {
	case len(live) == 1:
		return s.withEnoughAddresses(*s.verdicts[live[0]])
	case len(live) > 1:
		slices.Sort(live)
		return Verdict{
			State:  Failed,
			Reason: "is not one object but several: " + phrase.ListOf(live),
			Hints:  []string{"Narrow the selector, give a name instead, or set all = true to read them all."},
		}
	case len(s.terminating) > 0:
		return *s.verdicts[s.terminating[0]]
	case len(s.passedOver) > 0 && s.kind.IsBalancer():
		return Verdict{State: Pending, Reason: "was not found", Seen: []string{"these match, but are not of type LoadBalancer: " + phrase.ListOf(s.passedOver)}}
	}
	return Verdict{State: Pending, Reason: "was not found", NotFound: true, Absent: s.rules.paths()}
}

func absentResult() map[string]string {
	result := address.List{}.Result()
	maps.Copy(result, noObjectResult)
	return result
}

func (s *Set) verdictOnAbsence() Verdict {
	if len(s.verdicts) == 0 {
		return Verdict{State: Ready, Result: absentResult(), Identity: "absent"}
	}
	if len(s.passing) > 0 {
		return Verdict{State: Pending, Reason: "still exists", Seen: s.namesIfSeveral(s.passing, "not being deleted")}
	}
	verdict := *s.verdicts[s.terminating[0]]
	verdict.Reason, verdict.Seen = "is still being deleted", append(s.namesIfSeveral(s.terminating, "being deleted"), verdict.Seen...)
	return verdict
}

func (s *Set) namesIfSeveral(keys []string, state string) []string {
	if s.rules.Name != "" {
		return nil
	}
	return []string{fmt.Sprintf("%d %s: %s", len(keys), state, phrase.ListOf(keys))}
}

// With returns the same objects under other rules.
func (s *Set) With(rules *Rules) *Set { return rules.NewSet(s.kind, s.objects(), s.lookups) }

// objects are in the order of their keys, which is the quickest to put into another set.
func (s *Set) objects() []Object {
	return lists.Map(slices.Concat(s.passing, s.pending, s.failed, s.terminating, s.passedOver), func(key string) Object { return *s.verdicts[key].Object })
}

// HasVersionsOf reports whether the set holds exactly these objects, each at the same resourceVersion.
func (s *Set) HasVersionsOf(objects []Object) bool {
	return len(objects) == len(s.verdicts) && !slices.ContainsFunc(objects, func(object Object) bool {
		known := s.verdicts[s.keyOf(object)]
		return known == nil || known.Object.Version != object.Version
	})
}

// WithLookups returns a function that judges the objects as they are now, given the IPs of their host names.
// Another goroutine may call it while the set goes on changing.
func (s *Set) WithLookups() func(Lookups) Verdict {
	rules, kind, objects := s.rules, s.kind, s.objects()
	return func(lookups Lookups) Verdict { return rules.NewSet(kind, objects, lookups).Verdict() }
}

// firstFew returns the verdicts on the first objects that have those keys.
func (s *Set) firstFew(most int, keys []string) []Verdict {
	return lists.Map(keys[:min(len(keys), most)], func(key string) Verdict { return *s.verdicts[key] })
}
