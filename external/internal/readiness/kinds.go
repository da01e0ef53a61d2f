package readiness

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/kinds"
)

type groupKind struct{ group, name string }

// rows is a part of the table. Each part is in one file with the functions that it names.
type rows map[groupKind]rule

// tableParts leave out the built-in kinds that are ready at once, which package kinds lists.
var tableParts = []rows{networkKinds, workloadKinds, clusterKinds}

// ruleFor also reports whether the kind is one of Kubernetes' own, or another that the table lists.
func ruleFor(kind kinds.Kind, spec gjson.Result) (found rule, isListed bool) {
	for _, part := range tableParts {
		if found, hasRow := part[groupKind{kind.Group, kind.Name}]; hasRow || kind.IsReadyAtOnce() {
			return found, true
		}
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

// settingsIn returns each value by its path. It leaves out the zero values, which a controller drops from its copy.
func settingsIn(root gjson.Result) map[string]string {
	settings := map[string]string{}
	var add func(path string, value gjson.Result)
	add = func(path string, value gjson.Result) {
		if value.Type == gjson.JSON {
			for key, inner := range value.All() {
				add(path+"/"+key.String(), inner)
			}
		} else if value.String() != "" && value.Type != gjson.False {
			settings[path] = value.String()
		}
	}
	add("", root)
	return settings
}

// operatorRow is the rule for some kinds of one operator, on which the conventions alone go wrong. A comment above each
// operator's rows names their source. Rows are plain literals, so that they cost nothing at start-up.
type operatorRow struct {
	// operator is its name in the manual.
	operator string
	// groups and kinds are names with spaces between them. A leading * stands for any start.
	groups, kinds string
	// when, if set, chooses among the objects of those kinds.
	when func(spec gjson.Result) bool
	rule rule
}

// operatorParts are each in one file with the functions that they name. The first row that fits an object is its rule.
var operatorParts = [][]operatorRow{securityOperators, deliveryOperators, cloudOperators, servingOperators, dataOperators, monitoringOperators}

// noStatus is for a kind whose controller writes nothing, or nothing about readiness, while all is well.
var noStatus = rule{conventions: mayObject}

func operatorRowFor(kind kinds.Kind, spec gjson.Result) *operatorRow {
	for _, part := range operatorParts {
		for i := range part {
			if row := &part[i]; isAmong(kind.Group, row.groups) && isAmong(kind.Name, row.kinds) && (row.when == nil || row.when(spec)) {
				return row
			}
		}
	}
	return nil
}

func isAmong(name, patterns string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if ending, isFamily := strings.CutPrefix(pattern, "*"); name == pattern || isFamily && strings.HasSuffix(name, ending) {
			return true
		}
	}
	return false
}
