package status

import (
	"fmt"
	"maps"
	"strings"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// noObjectResult is the part of a result that describes one object, for a result that is not about one.
var noObjectResult = map[string]string{protocol.ResultName: "", protocol.ResultNamespace: "", protocol.ResultUID: "", protocol.ResultStatus: "{}"}

func (s *Set) verdictOnAll() Verdict {
	live := len(s.passing) + len(s.pending) + len(s.failed)
	switch {
	case len(s.failed) > 0:
		verdict := *s.verdicts[s.failed[0]]
		verdict.Reason = fmt.Sprintf("includes %s, which %s", s.failed[0], verdict.Reason)
		return verdict
	case len(s.pending) > 0:
		return s.heldUp(live)
	case live < s.rules.MinCount:
		verdict := Verdict{State: Pending, Reason: fmt.Sprintf("has %d of the %d that min_count asks for", live, s.rules.MinCount)}
		if live == 0 {
			verdict.NotFound, verdict.Absent = true, s.rules.paths()
		} else {
			verdict.Seen = s.namesIfSeveral(s.passing, "found")
		}
		return verdict
	}
	if live > 0 {
		together := Verdict{State: Ready, wanted: s.verdicts[s.passing[live-1]].wanted}
		if s.unresolved > 0 {
			together.State = Unresolved
		}
		if verdict := s.withEnoughAddresses(together); verdict.State == Pending {
			return verdict
		}
	}
	if identity := fmt.Sprint(s.identity); s.union.Identity != identity {
		s.union = s.unite()
		s.union.Identity = identity
	}
	return s.union
}

// heldUp is the first pending object's verdict, with the reasons of the next few.
func (s *Set) heldUp(live int) Verdict {
	const mostNamed = 3
	verdict := *s.verdicts[s.pending[0]]
	verdict.Reason, verdict.Seen = fmt.Sprintf("is held up by %d of its %d", len(s.pending), live), nil
	verdict.Hints = lists.Map(verdict.Hints, func(hint string) string { return s.pending[0] + ": " + hint })
	for _, key := range s.pending[:min(len(s.pending), mostNamed)] {
		own := s.verdicts[key]
		verdict.Seen = append(verdict.Seen, strings.TrimSuffix(fmt.Sprintf("%s %s (%s)", key, own.Reason, strings.Join(own.Seen, ", ")), " ()"))
	}
	if live < s.rules.MinCount {
		verdict.Seen = append(verdict.Seen, fmt.Sprintf("min_count is %d", s.rules.MinCount))
	}
	return verdict
}

// unite gives the result of all the passing objects.
func (s *Set) unite() Verdict {
	union := Verdict{State: Ready}
	var all address.List
	objects, fields := make(map[string]map[string]string, len(s.passing)), map[string][]string{}
	for _, key := range s.passing {
		own := s.verdicts[key]
		if own.State == Unresolved {
			union.State, union.Reason = Unresolved, own.Reason
		}
		all.IPs, all.Hostnames = append(all.IPs, own.addresses.IPs...), append(all.Hostnames, own.addresses.Hostnames...)
		union.ToProbe, union.wanted = append(union.ToProbe, own.ToProbe...), own.wanted
		objects[key] = own.Result
		for _, f := range s.rules.fields {
			name := s.rules.ResultKey(f.Field)
			fields[name] = append(fields[name], own.Result[name])
			if f.Secret {
				objects[key] = maps.Clone(objects[key])
				delete(objects[key], name)
			}
		}
	}
	union.addresses = all.Sorted(union.wanted)
	union.Result = union.addresses.Result()
	union.Address, union.Hostnames = union.Result[protocol.ResultAddress], union.addresses.Hostnames
	maps.Copy(union.Result, noObjectResult)
	union.Result[protocol.ResultNames], union.Result[protocol.ResultObjects] = encode.List(s.passing), encode.JSON(objects)
	for name, values := range fields {
		union.Result[name] = encode.List(values)
	}
	if sizeOf(union.Result) > protocol.MaxResultBytes {
		return tooLarge()
	}
	return union
}

func sizeOf(result map[string]string) int {
	size := 0
	for _, value := range result {
		size += len(value)
	}
	return size
}

func tooLarge() Verdict {
	return Verdict{
		State: Failed, Reason: fmt.Sprintf("gives a result that is over the limit of %d MiB", protocol.MaxResultBytes>>20),
		Hints: []string{"Narrow the selector, or read smaller fields."},
	}
}

// withEnoughAddresses holds a verdict on the passing objects if they have fewer than min_addresses of some sort that is wanted.
func (s *Set) withEnoughAddresses(verdict Verdict) Verdict {
	r := s.rules
	for _, sort := range verdict.wanted {
		count := s.addresses.Count(sort)
		if verdict.State > Unresolved || count >= r.MinAddresses || verdict.State == Unresolved && sort != protocol.AddressHostname && sort != protocol.AddressAWS {
			continue
		}
		return Verdict{
			State: Pending, Object: verdict.Object, Seen: verdict.Seen,
			Reason: fmt.Sprintf("has %d of the %d that min_addresses asks for (%s)", count, r.MinAddresses, addressNouns[sort]),
		}
	}
	return verdict
}
