// Package kinds names the kinds of Kubernetes objects, and lists the built-in ones for the program and the constructs.
//
// kinds.txt is what a real API server reports, so that a wait on a built-in kind needs no request to learn it.
// A test of package schema holds it to that server, and rewrites it when asked. All else that is known of those kinds
// is in one table, which the methods of Kind look up by Group and Name alone.
package kinds

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// GatewayGroup is the group of Gateway API, whose kinds come as CRDs.
const GatewayGroup = "gateway.networking.k8s.io"

// Kind is a kind of object at one version.
type Kind struct {
	Group      string
	Version    string
	Name       string
	Plural     string
	ShortNames []string
	Namespaced bool
}

// APIVersion returns group/version, or the version alone for the core group.
func (k Kind) APIVersion() string {
	return strings.TrimPrefix(k.Group+"/"+k.Version, "/")
}

// Resource returns the name that roles and kubectl use, such as ingresses.networking.k8s.io.
func (k Kind) Resource() string {
	return strings.TrimSuffix(k.Plural+"."+k.Group, ".")
}

// Is reports whether this is the named kind of that group.
func (k Kind) Is(group, name string) bool {
	return k.Group == group && k.Name == name
}

// IsMeantBy reports whether word names the kind, of which only the group and the name need be known: with or without
// its group, and for a built-in kind as kubectl would take it.
func (k Kind) IsMeantBy(word string) bool {
	ref, _ := ParseRef(word, "")
	if ref.Grouped && ref.Group != k.Group {
		return false
	}
	meant, builtIn := ref.BuiltIn()
	return strings.EqualFold(ref.Word, k.Name) || builtIn && k.Is(meant.Group, meant.Name)
}

// IsCalled reports whether word is the kind's name, plural or short name, in any letter case.
func (k Kind) IsCalled(word string) bool {
	return strings.EqualFold(word, k.Name) || strings.EqualFold(word, k.Plural) ||
		slices.Contains(k.ShortNames, strings.ToLower(word))
}

//go:embed kinds.txt
var kindsTable string

// BuiltIn lists the built-in kinds at their preferred versions, the core group first.
var BuiltIn = sync.OnceValue(func() []Kind {
	var kinds []Kind
	for line := range strings.Lines(kindsTable) {
		words := strings.Fields(line)
		group, version := SplitAPIVersion(words[0])
		kinds = append(kinds, Kind{group, version, words[1], words[2], words[4:], words[3] == "namespaced"})
	}
	return kinds
})

// IsBuiltInGroup reports whether Kubernetes itself serves the group, or once did. No CRD will add a kind to it.
func IsBuiltInGroup(group string) bool {
	return !strings.Contains(group, ".") || slices.ContainsFunc(BuiltIn(), func(k Kind) bool { return k.Group == group })
}

// GroupCalled returns the group of Kubernetes whose first label is word, as k8s.io/api names its packages.
func GroupCalled(word string) string {
	for _, kind := range BuiltIn() {
		if label, _, _ := strings.Cut(cmp.Or(kind.Group, "core"), "."); label == word {
			return kind.Group
		}
	}
	return word + ".k8s.io"
}

// SplitAPIVersion returns the group, which is "" for the core one, and the version.
func SplitAPIVersion(apiVersion string) (group, version string) {
	group, version, grouped := strings.Cut(apiVersion, "/")
	if !grouped {
		return "", apiVersion
	}
	if group == "core" {
		return "", version
	}
	return group, version
}
