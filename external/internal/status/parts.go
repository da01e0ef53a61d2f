package status

import (
	"maps"
	"slices"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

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
