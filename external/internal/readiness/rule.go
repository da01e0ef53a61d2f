package readiness

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

// rule says when a kind is ready. An object must pass every column that is set, so an empty rule is for a kind that is
// ready as soon as it exists. Conditions here are the status's own, not those of its nested entries.
type rule struct {
	// conventions is how much say they have beside the other columns.
	conventions say
	// conditions are the types of those that must all be True.
	conditions list
	// failsOn are the conditions that are final, and holdsOn those that must be absent. Each is a type whose status is
	// True, or is spelled out as in Ready:status=False or Ready:reason=Failed.
	failsOn, holdsOn list
	// states are the phases and the like.
	states []state
	// counts must each agree.
	counts []count
	// value is a path that must hold something other than false.
	value string
	// generationAt is a member of the status that starts with the generation last acted on, as in "2-9f2c".
	generationAt string
	// check is for what the other columns cannot say.
	check func(*Check)
	// generationCondition says which generation its status is for, whether the condition is True or not.
	generationCondition string
}

// list has a comma and a space between its items.
type list string

func (l list) items() []string {
	return slices.DeleteFunc(strings.Split(string(l), ", "), func(item string) bool { return item == "" })
}

// say is the part that the conventions play in a rule.
type say int

const (
	noSay say = iota
	// mayObject lets them hold the wait, but needs no evidence from them. Alone, it is for a kind that gets no status
	// while all is well.
	mayObject
	// mustAgree needs them to find the object ready too.
	mustAgree
)

// state is a path in the status, the values there that mean ready, and those that the controller never leaves.
type state struct {
	at           string
	ready, final list
	// optional lets it be empty.
	optional bool
}

// count is a path in the status, and a path in the object to the number that it must equal, if that is set. A list of
// numbers stands for their sum.
type count struct{ at, wanted string }

func (r rule) apply(c *Check) {
	c.each(r.failsOn, c.failOn)
	for _, name := range r.conditions.items() {
		c.requireOwn(name)
	}
	c.each(r.holdsOn, c.holdOn)
	for _, each := range r.states {
		c.requireState(each)
	}
	for _, each := range r.counts {
		c.requireAgreement(each)
	}
	if r.value != "" {
		if value := c.object.Get(r.value); value.String() == "" || value.Type == gjson.False {
			c.Hold("has no %s", r.value)
		}
	}
	if r.generationAt != "" {
		c.requireGenerationAt(r.generationAt)
	}
	if r.check != nil {
		r.check(c)
	}
	if r.conventions != noSay {
		readyByConvention(c, r.conventions == mustAgree)
	}
}

// requireOwn holds the wait until the status's own condition of that type is True.
func (c *Check) requireOwn(name string) { c.requireTrue(c.conditions[:1].deciding(name), name) }

// each acts on those of the status's own conditions that the list names, as a rule's failsOn does.
func (c *Check) each(named list, act func(condition)) {
	for _, item := range named.items() {
		name, test, _ := strings.Cut(item, ":")
		member, value, _ := strings.Cut(cmp.Or(test, "status=True"), "=")
		for _, cond := range c.conditions.own().ofType(name) {
			if strings.EqualFold(cond.Get(member).String(), value) {
				act(cond)
			}
		}
	}
}

func (c *Check) holdOn(cond condition) { c.against("%s", cond) }

func (c *Check) requireState(s state) {
	value := c.status.Get(s.at).String()
	if slices.Contains(s.ready.items(), value) || s.optional && value == "" {
		return
	}
	if slices.Contains(s.final.items(), value) && !c.isBehind(c.status) {
		c.Fail("has failed: status.%s is %s", s.at, value)
	} else {
		c.Hold("is not %s", strings.Join(s.ready.items(), " or "))
		c.See("status.%s is %q", s.at, phrase.OneLine(value))
	}
}

func (c *Check) requireAgreement(n count) {
	numbers := c.object.Get(n.wanted).Array()
	var wanted int64
	for _, number := range numbers {
		wanted += number.Int()
	}
	// Controllers leave out a count of zero.
	if got := c.status.Get(n.at).Int(); len(numbers) > 0 && got != wanted {
		c.against("status.%s is %d of %d", n.at, got, wanted)
	}
}

func (c *Check) requireGenerationAt(member string) {
	start, _, _ := strings.Cut(c.status.Get(member).String(), "-")
	if generation, err := strconv.ParseInt(start, 10, 64); err == nil && c.isEarlier(generation) {
		c.holdAsStale("status."+member, start)
	}
}
