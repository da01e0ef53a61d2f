package readiness

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/kinds"
)

type groupKind struct{ group, name string }

// rows is a part of the table. Each part is in one file with the functions that it names.
type rows map[groupKind]rule

var tableParts = []rows{networkKinds, workloadKinds, clusterKinds}

// table leaves out the built-in kinds that are ready at once, which package kinds lists.
var table = func() rows {
	all := rows{}
	for _, part := range tableParts {
		maps.Copy(all, part)
	}
	return all
}()

// ruleFor also reports whether the kind is one of Kubernetes' own, or another that the table lists.
func ruleFor(kind kinds.Kind, spec gjson.Result) (found rule, isListed bool) {
	if found, hasRow := table[groupKind{kind.Group, kind.Name}]; hasRow || kind.IsReadyAtOnce() {
		return found, true
	}
	if row := operatorRowFor(kind, spec); row != nil {
		return row.rule, false
	}
	return rule{conventions: mustAgree}, false
}

// HasRule reports whether the kind has a rule of its own, and so needs no evidence by the conventions.
func HasRule(kind kinds.Kind) bool {
	found, _ := ruleFor(kind, gjson.Result{})
	return found.conventions != mustAgree
}

// RequireReady holds or fails the wait unless the object is ready. It leaves the status's own generation to
// RequireCurrent.
func (c *Check) RequireReady() {
	c.rule.apply(c)
	if !c.isListed {
		c.holdIfStopped()
	}
}

// holdIfStopped replaces any other reason to hold, since the controller mends nothing until the object is resumed.
func (c *Check) holdIfStopped() {
	for _, stop := range [][2]string{{"suspend", "suspended"}, {"paused", "paused"}} {
		if c.spec.Get(stop[0]).Type == gjson.True && !c.Failed {
			c.Reason, c.SaysNothing = "is "+stop[1], false
			c.See("spec.%s is true", stop[0])
			c.Hints = slices.DeleteFunc(c.Hints, func(hint string) bool { return hint == staleHint || hint == saysNothingHint })
		}
	}
}
