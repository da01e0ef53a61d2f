package readiness

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// nestedLists are the members of a status whose entries have conditions of their own, and what one entry is called.
var nestedLists = [][2]string{{"parents", "parent"}, {"ancestors", "ancestor"}, {"ingress", "router"}, {"listeners", "listener"}, {"bindings", "binding"}}

// condition is one entry of a list of conditions.
type condition struct {
	gjson.Result
	// owner names the nested entry that it belongs to, as in "parent web", or is "".
	owner string
}

func (c condition) conditionType() string { return c.Get("type").Str }

func (c condition) isOfType(name string) bool { return strings.EqualFold(c.conditionType(), name) }

func (c condition) hasStatus(status string) bool {
	return strings.EqualFold(c.Get("status").String(), status)
}

// isOlderThan is false unless both conditions have a time.
func (c condition) isOlderThan(other condition) bool {
	for _, member := range []string{"lastUpdateTime", "lastTransitionTime"} {
		if own, others := c.Get(member).Time(), other.Get(member).Time(); !own.IsZero() && !others.IsZero() && !own.Equal(others) {
			return own.Before(others)
		}
	}
	return false
}

// troubleEndings end the types of the conditions that are healthy when False.
var troubleEndings = []string{
	"error", "errors", "errored", "failed", "failure", "failuretarget", "failing", "degraded", "stalled", "conflicted", "invalid", "denied",
	"pressure", "unavailable", "unhealthy", "notready", "remaining",
}

// namesTrouble reports whether the condition is healthy when False. One such as NoErrors is not.
func (c condition) namesTrouble() bool {
	start := lists.First(wordsOf(c.conditionType()))
	return start != "no" && (hasEnding(c.conditionType(), troubleEndings) || slices.Contains([]string{"failed", "invalid", "error"}, start))
}

func (c condition) isTrouble() bool { return c.hasStatus("True") == c.namesTrouble() }

// String gives the condition with its reason and message.
func (c condition) String() string {
	text := c.conditionType() + "=" + c.Get("status").String()
	if c.owner != "" {
		text = c.owner + " has " + text
	}
	details := slices.DeleteFunc([]string{c.Get("reason").Str, c.Get("message").Str}, func(s string) bool { return s == "" })
	if len(details) > 0 {
		text += " (" + strings.Join(details, ": ") + ")"
	}
	return phrase.OneLine(text)
}

// conditionList is the conditions of the status itself, or of one nested entry.
type conditionList struct {
	// list is the member of the status that holds the entry, or "".
	list, owner string
	// conditions has the newest of each type, for a controller that keeps a log. written has them all.
	conditions, written []condition
	// isUnanswered is for a parent that has no entry.
	isUnanswered bool
}

func newConditionList(list, owner string, holder gjson.Result) conditionList {
	found := conditionList{list: list, owner: owner}
	places := map[string]int{}
	for _, entry := range holder.Get("conditions").Array() {
		cond := condition{entry, owner}
		name := strings.ToLower(cond.conditionType())
		found.written = append(found.written, cond)
		switch place, isRepeat := places[name]; {
		case name == "":
		case !isRepeat:
			places[name] = len(found.conditions)
			found.conditions = append(found.conditions, cond)
		case !cond.isOlderThan(found.conditions[place]):
			found.conditions[place] = cond
		}
	}
	return found
}

func (l conditionList) ofType(name string) []condition {
	return lists.Filter(l.conditions, func(c condition) bool { return c.isOfType(name) })
}

// conditionLists has the status's own list first.
type conditionLists []conditionList

func conditionsIn(status gjson.Result) conditionLists {
	lists := conditionLists{newConditionList("", "", status)}
	for _, nested := range nestedLists {
		for _, entry := range status.Get(nested[0]).Array() {
			name := cmp.Or(entry.Get("parentRef.name").Str, entry.Get("ancestorRef.name").Str, entry.Get("routerName").Str, entry.Get("name").Str)
			lists = append(lists, newConditionList(nested[0], phrase.OneLine(nested[1]+" "+name), entry))
		}
	}
	return lists
}

func (lists conditionLists) own() conditionList { return lists[0] }

// under returns a list for each entry of that member of the status.
func (lists conditionLists) under(member string) conditionLists {
	return slices.DeleteFunc(slices.Clone(lists), func(list conditionList) bool { return list.list != member })
}

func (lists conditionLists) all() (all []condition) {
	for _, list := range lists {
		all = append(all, list.conditions...)
	}
	return all
}

// deciding returns the lists that answer for a type: the status's own if it has one of that type, and otherwise every
// entry of each nested list in which some entry does.
func (lists conditionLists) deciding(name string) conditionLists {
	has := map[string]bool{}
	for _, list := range lists {
		has[list.list] = has[list.list] || len(list.ofType(name)) > 0
	}
	if has[""] {
		return lists[:1]
	}
	return slices.DeleteFunc(slices.Clone(lists), func(list conditionList) bool { return !has[list.list] })
}

func (lists conditionLists) ofType(name string) []condition {
	return slices.DeleteFunc(lists.deciding(name).all(), func(c condition) bool { return !c.isOfType(name) })
}

// RequireConditions holds the wait until the object has each wanted condition, and fails it on any of the failures.
func (c *Check) RequireConditions(wanted, failures []protocol.Condition) {
	for _, each := range wanted {
		c.requireCondition(c.conditions.deciding(each.Type), each)
	}
	for _, failure := range failures {
		for _, cond := range c.conditions.ofType(failure.Type) {
			if cond.hasStatus(failure.Status) {
				c.failOn(cond)
			}
		}
	}
}

// requireCondition holds the wait until each of the lists, of which there must be one, has the condition.
func (c *Check) requireCondition(lists conditionLists, wanted protocol.Condition) {
	if len(lists) == 0 {
		c.Hold("has no condition %s", wanted)
		c.seeHealthyConditions()
	}
	for _, list := range lists {
		found := list.ofType(wanted.Type)
		if len(found) == 0 {
			c.Hold("has no condition %s", wanted)
			c.See("%s has no %s", list.owner, wanted.Type)
		}
		for _, cond := range found {
			if !cond.hasStatus(wanted.Status) {
				c.Hold("has no condition %s", wanted)
				c.See("%s", cond)
			}
		}
	}
}

// seeHealthyConditions shows what a condition that is not there may have been meant to be.
func (c *Check) seeHealthyConditions() {
	if len(c.conditions.all()) == 0 {
		c.See("status.conditions is empty")
	}
	for _, cond := range c.conditions.all() {
		if !cond.isTrouble() {
			c.See("%s", phrase.OneLine(cond.conditionType()+"="+cond.Get("status").String()))
		}
	}
}

// SeeTroubles shows the conditions that may be why the wait does not hold.
func (c *Check) SeeTroubles() {
	for _, cond := range c.conditions.all() {
		if cond.isTrouble() && !strings.Contains(c.Reason, cond.String()) {
			c.See("%s", cond)
		}
	}
}

// requireTrue holds the wait until each of the lists has the condition, True for the present generation.
func (c *Check) requireTrue(lists conditionLists, name string) {
	for _, list := range lists {
		c.holdForConditions(list.ofType(name))
	}
	c.requireCondition(lists, protocol.Condition{Type: name, Status: "True"})
}

// failOn fails the wait with a condition, unless it is about an earlier generation.
func (c *Check) failOn(cond condition) {
	switch {
	case !c.isCurrent(cond) || c.Failed && strings.Contains(c.Reason, cond.String()):
	case c.Failed:
		c.FailedAt = time.Time{}
		c.See("%s", cond)
	default:
		c.Fail("has failed: %s", cond)
		// A rollout goes on after its deadline, and a CRD gets its names once another CRD gives them up.
		if cond.Get("reason").Str == "ProgressDeadlineExceeded" || cond.isOfType("NamesAccepted") {
			c.FailedAt = cmp.Or(cond.Get("lastUpdateTime").Time(), cond.Get("lastTransitionTime").Time())
		}
	}
}
