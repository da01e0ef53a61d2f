package kinds

import (
	"cmp"
	"fmt"
	"strings"
)

// NameRule is a form that the name of every object of a kind has. The server may ask for more, but never for less.
type NameRule int

// The rules for names.
const (
	// AnyName rules out nothing.
	AnyName NameRule = iota + 1
	// SubdomainName is up to 253 lower-case letters, digits, hyphens and dots.
	SubdomainName
	// LabelName is up to 63 lower-case letters, digits and hyphens.
	LabelName
	// IPName is an IP address in lower case.
	IPName
)

// NameRule returns the rule for the names of the kind's objects.
func (k Kind) NameRule() NameRule {
	return cmp.Or(k.facts().names, table[groupKind{k.Group, everyKind}].names, AnyName)
}

// ObjectName returns name as the server would hold it. Under any rule but AnyName, capitals can only mean the
// lower-case name, and no object will ever have one with other characters.
func (k Kind) ObjectName(name string) (string, error) {
	if k.NameRule() == AnyName {
		return name, nil
	}
	// An IPAddress is named by its address, colons and all.
	lower := strings.ToLower(name)
	if strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz0123456789-.:") != "" {
		return name, fmt.Errorf("no %s can be called %q: use letters, digits, hyphens and dots", k.Name, name)
	}
	return lower, nil
}
