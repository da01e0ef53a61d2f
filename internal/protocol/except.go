package protocol

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/internal/kinds"
)

// Exceptions are the objects that a release's wait or a teardown passes over.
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
