package readiness

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// rule is a row of the table. An object is ready when it passes every column that is set, so an empty row is for a kind
// that is ready as soon as it exists. Conditions here are the status's own, not those of its nested entries.
type rule struct {
	// failsIfTrue and failsIfFalse are the types of the conditions that are final with that status.
	failsIfTrue, failsIfFalse []string
	// conditions are the types of those that must all be True.
	conditions []string
	// phases are the values of status.phase, of which it must have one.
	phases []string
	// value is a path that must hold something other than false.
	value string
	// check is for what the other columns cannot say.
	check func(*Check)

	// generationCondition says which generation its status is for, whether the condition is True or not.
	generationCondition string
}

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

// HasRule reports whether the kind has a rule of its own, and so is not judged by the conventions.
func HasRule(kind kinds.Kind) bool {
	_, hasRow := table[groupKind{kind.Group, kind.Name}]
	return hasRow || kind.IsReadyAtOnce()
}

// RequireReady holds or fails the wait unless the object is ready. It leaves the status's own generation to
// RequireCurrent.
func (c *Check) RequireReady() {
	if HasRule(c.kind) {
		c.rule.apply(c)
	} else {
		readyByConvention(c)
	}
}

func (r rule) apply(c *Check) {
	for _, name := range r.failsIfTrue {
		c.failIf(name, "True")
	}
	for _, name := range r.failsIfFalse {
		c.failIf(name, "False")
	}
	for _, name := range r.conditions {
		if len(c.conditions.own().ofType(name)) == 0 {
			c.requireTrue(nil, name)
		} else {
			c.requireTrue(c.conditions[:1], name)
		}
	}
	if phase := c.status.Get("phase").Str; r.phases != nil && !slices.Contains(r.phases, phase) {
		c.Hold("is not %s", strings.Join(r.phases, " or "))
		c.See("status.phase is %q", phrase.OneLine(phase))
	}
	if r.value != "" {
		if value := c.object.Get(r.value); value.String() == "" || value.Type == gjson.False {
			c.Hold("has no %s", r.value)
		}
	}
	if r.check != nil {
		r.check(c)
	}
}
