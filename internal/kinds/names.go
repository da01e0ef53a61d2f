package kinds

import (
	"cmp"
	"fmt"
	"slices"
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

// subdomainGroups have that rule for each kind, also for those that are newer than kinds.txt. Any other group takes any name.
var subdomainGroups = []string{"", "apps", "batch", "autoscaling", "networking.k8s.io", GatewayGroup, "admissionregistration.k8s.io", "discovery.k8s.io", "scheduling.k8s.io"}

// NameRule returns the rule for the names of the kind's objects.
func (k Kind) NameRule() NameRule {
	if !slices.Contains(subdomainGroups, k.Group) {
		return AnyName
	}
	return cmp.Or(k.facts().names, SubdomainName)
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
