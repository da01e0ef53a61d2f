// Package status judges an object against a query: ready with values, pending because, or failed because.
//
// Package address reads the addresses for it, and package readiness the conditions and whether an object is ready.
// It does no I/O and reads no clock.
package status

import (
	"maps"
	"slices"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Rules is a query with its paths parsed.
type Rules struct {
	*protocol.Query
	Recipient   Recipient
	fields      []field
	addressPath *fieldpath.Path
	// withoutStatus has the Resource of each kind that can have no status.
	withoutStatus []string
	// valuesOnly leaves out all that says whether the object is ready, and withoutAddresses the addresses too.
	valuesOnly, withoutAddresses bool
}

type field struct {
	protocol.Field
	path fieldpath.Path
}

// Compile takes a query that protocol.Parse has checked.
func Compile(query *protocol.Query) *Rules {
	rules := &Rules{Query: query, fields: lists.Map(query.Fields, func(f protocol.Field) field { return field{f, fieldpath.MustParse(f.Path)} })}
	if query.AddressPath != "" {
		rules.addressPath = new(fieldpath.MustParse(query.AddressPath))
	}
	return rules
}

// ResultKey is where a field's value is in the result. The blocks have outputs for the other keys, which it must not replace.
func (r *Rules) ResultKey(f protocol.Field) string {
	if r.Recipient == ForBlocks {
		return protocol.PrefixField + f.Name
	}
	return f.Name
}

// IsForRelease reports whether the wait is for all the objects of a Helm release.
func (r *Rules) IsForRelease() bool { return r.Kind == "" && !r.Absent }

// IsForDestroy reports whether the wait is a teardown, or is for a release to be gone.
func (r *Rules) IsForDestroy() bool { return r.Kind == "" && r.Absent }

// paths lists every path of the query.
func (r *Rules) paths() []fieldpath.Path {
	paths := lists.Map(r.fields, func(f field) fieldpath.Path { return f.path })
	if r.addressPath != nil {
		return slices.Insert(paths, 0, *r.addressPath)
	}
	return paths
}

// ForKindWithNoStatus returns the same rules for a kind that is ready as soon as it exists.
func (r *Rules) ForKindWithNoStatus(kind kinds.Kind) *Rules {
	changed := *r
	changed.withoutStatus = append(slices.Clone(r.withoutStatus), kind.Resource())
	return &changed
}

// wantedAddresses lists the addresses that the object must have.
func (j *judgement) wantedAddresses() []protocol.Address {
	r := j.rules
	asksForMore := len(r.Fields) > 0 || len(r.Conditions) > 0 || r.Ready || r.Absent
	switch {
	case r.withoutAddresses, slices.Contains(r.Addresses, protocol.AddressNone):
		return nil
	case len(r.Addresses) > 0:
		return r.Addresses
	case r.AddressPath != "" || r.Resolve || r.Probe != "" || r.MinAddresses > 0, !asksForMore && j.kind.IsBalancer(), r.Ready && address.IsExpected(j.kind, j.spec):
		return []protocol.Address{protocol.AddressAny}
	}
	return nil
}

// Part is some keys of a result, with the rules that hold as soon as those are there, ready or not.
type Part struct {
	Rules *Rules
	Keys  []string
}

// ForValues returns the rules that hold once every value is there, ready or not.
func (r *Rules) ForValues() *Rules {
	values := *r
	values.valuesOnly = true
	return &values
}

// Parts splits the result into what can be there without the rest: the object's identity, its addresses, and each field.
func (r *Rules) Parts() []Part {
	only := func(withAddresses bool, fields ...field) *Rules {
		rules := r.ForValues()
		rules.withoutAddresses, rules.fields = !withAddresses, fields
		return rules
	}
	parts := []Part{
		{only(false), []string{protocol.ResultName, protocol.ResultNamespace, protocol.ResultUID, protocol.ResultNames}},
		{only(true), AddressKeys()},
	}
	for _, f := range r.fields {
		parts = append(parts, Part{only(false, f), []string{r.ResultKey(f.Field)}})
	}
	return parts
}

// AddressKeys lists the keys of a result that follow from the addresses.
func AddressKeys() []string { return slices.Sorted(maps.Keys(address.List{}.Result())) }
