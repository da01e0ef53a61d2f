// Package release has the query keys that ask for a whole Helm release, for the program and the constructs.
package release

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/spelling"
)

// The keys, which take the place of kind and name.
const (
	Key       = "release"
	KeyExcept = "except"
)

// LongestName is Helm's limit.
const LongestName = 53

// Query is what a wait for a release asks besides the usual keys.
type Query struct {
	Except Exceptions
}

// QueryOf takes values that protocol.Parse has checked, and returns nil unless they are about a release.
func QueryOf(values map[string]string) *Query {
	var query Query
	isRelease := false
	for typed, value := range values {
		switch value = strings.TrimFunc(value, spelling.IsBlank); {
		case value == "":
		case spelling.Fold(typed) == Key:
			isRelease = true
		case spelling.Fold(typed) == KeyExcept:
			query.Except, _ = ParseExceptions(value)
		}
	}
	if !isRelease {
		return nil
	}
	return &query
}

// Exceptions are the objects that a release's wait passes over.
type Exceptions []exception

// exception has no name if it is for the whole kind.
type exception struct{ kind, name string }

// ParseExceptions reads Kind or Kind/name, with commas between.
func ParseExceptions(text string) (Exceptions, error) {
	var all Exceptions
	for entry := range strings.SplitSeq(text, ",") {
		kind, name, hasName := strings.Cut(entry, "/")
		e := exception{strings.TrimSpace(kind), strings.TrimSpace(name)}
		switch {
		case e.kind == "" && !hasName:
		case e.kind == "" || hasName && e.name == "" || strings.Contains(name, "/") || strings.ContainsAny(e.kind, " *"):
			return nil, fmt.Errorf("%.120q is not Kind or Kind/name, such as Job or Deployment/web", strings.TrimSpace(entry))
		default:
			all = append(all, e)
		}
	}
	return all, nil
}

// Cover reports whether the object is one of them, in any letter case.
func (all Exceptions) Cover(kind kinds.Kind, name string) bool {
	return slices.ContainsFunc(all, func(e exception) bool {
		return kind.IsMeantBy(e.kind) && (e.name == "" || strings.EqualFold(e.name, name))
	})
}
