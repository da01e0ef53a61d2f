package wait

import (
	"context"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/schema"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/pause"
)

// schemaChecker finds what a kind can never have, and so must not be waited for.
type schemaChecker struct {
	source Source
	// checked has each path and each kind that has been asked about.
	checked map[string]bool
}

// rulesOutStatus reports whether the kind can have no status. It asks the server once.
func (c *schemaChecker) rulesOutStatus(ctx context.Context, kind kinds.Kind) bool {
	if c.checked["kind "+kind.Resource()] {
		return false
	}
	c.checked["kind "+kind.Resource()] = true
	known, ok := schema.BuiltIn(kind)
	// A new CRD's schema is published a moment after its kind is served.
	const tries, interval = 4, 300 * time.Millisecond
	for try := 0; !ok && try < tries && (try == 0 || pause.For(ctx, interval)); try++ {
		known, ok = c.source.Schema(ctx, kind)
	}
	return ok && known.RulesOutStatus()
}

// checkPaths returns a failed verdict in place of one that waits for a path that a built-in kind cannot have. The schema
// in the program clears most paths without a request, but only the server's own can rule one out.
func (c *schemaChecker) checkPaths(ctx context.Context, verdict status.Verdict) status.Verdict {
	kind := c.source.Kind()
	if !kinds.IsBuiltInGroup(kind.Group) || verdict.State == status.Failed {
		return verdict
	}
	var served *schema.Schema
	for _, path := range verdict.Absent {
		if c.checked[path.String()] {
			continue
		}
		c.checked[path.String()] = true
		if known, ok := schema.BuiltIn(kind); ok && known.Check(path) == nil {
			continue
		}
		if served == nil {
			fetched, ok := c.source.Schema(ctx, kind)
			if !ok {
				break
			}
			served = &fetched
		}
		if mismatch := served.Check(path); mismatch != nil {
			return status.Verdict{State: status.Failed, IsImpossible: true, Object: verdict.Object, Reason: "can never have " + path.String(), Hints: []string{mismatch.String()}}
		}
	}
	return verdict
}
