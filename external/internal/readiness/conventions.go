package readiness

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

// A custom kind is ready when some part of its status says so, and no part says otherwise.

// evidence is what the parts of a status say.
type evidence struct {
	*Check
	saysReady bool
}

const saysNothingHint = "If its controller says so in another way, name that with condition or field.NAME, in place of ready."

func readyByConvention(c *Check, needsEvidence bool) {
	c.each("Stalled", c.failOn)
	if c.kind.Group == "tekton.dev" {
		// Tekton documents this as the end of a run.
		c.each("Succeeded:status=False", c.failOn)
	}
	e := &evidence{Check: c}
	e.weighConditions()
	e.weighParents()
	e.weighPhases()
	e.weighReplicas()
	if needsEvidence && !e.saysReady && c.Reason == "" {
		c.SaysNothing = true
		c.Hold("has nothing in its status that says it is ready")
		c.Hint(saysNothingHint)
		c.seeHealthyConditions()
	}
}

func (e *evidence) weighConditions() {
	own := e.conditions.own()
	hasSummary := len(own.ofType("Ready")) > 0
	for _, cond := range own.conditions {
		name, reason := cond.conditionType(), cond.Get("reason").Str
		switch {
		case cond.namesTrouble() || hasEnding(name, busyTypes):
			// Work may have stopped because it failed, and leave an older Ready in place.
			hasGivenUp := hasEnding(name, busyTypes) && hasEnding(reason, []string{"failed", "failure", "error"}) && !slices.Contains(wordsOf(reason), "no")
			if (cond.hasStatus("True") || hasGivenUp) && e.isCurrent(cond) {
				e.against("%s", cond)
			}
		case hasEnding(name, []string{"progressing"}):
			// A Deployment, and whatever copies it, leaves this True once it is done, and makes it False when it gives up.
			if cond.hasStatus("False") && hasEnding(reason, badWords) || !cond.hasStatus("False") && !hasEnding(reason, goodWords) {
				e.against("%s", cond)
			}
		case !hasEnding(name, goodTypes):
		case hasSummary && !slices.ContainsFunc([]string{"Ready", "Available", "Healthy", "Synced"}, cond.isOfType):
			// Ready sums up the conditions of the parts, some of which may be optional. The other three are about the whole.
		case cond.hasStatus("True"):
			e.holdForConditions([]condition{cond})
			e.saysReady = true
		default:
			e.against("%s", cond)
		}
	}
}

// weighParents is for the routes and policies that follow Gateway API, in any group.
func (e *evidence) weighParents() {
	for _, list := range []string{"parents", "ancestors"} {
		if e.status.Get(list + ".0.conditions").Exists() {
			e.requireAccepted(list)
			e.saysReady = true
		}
	}
}

// weighPhases reads the status's own summaries. Beside conditions, only those with the usual names count.
func (e *evidence) weighPhases() {
	hasConditions := len(e.conditions.all()) > 0
	for key, value := range e.status.All() {
		name := key.Str
		isSummary := slices.Contains(phaseMembers, strings.TrimPrefix(strings.ToLower(name), "current")) || !hasConditions && hasEnding(name, phaseMembers)
		switch {
		case slices.Contains(flagMembers, name) && value.IsBool():
			e.weigh(name, value, value.Bool(), !value.Bool())
		case slices.Contains(errorMembers, name) && (value.Str != "" || value.Get("message").Str != ""):
			e.weigh(name, value, false, true)
		case value.Type == gjson.String && isSummary && !isAboutAnotherTime(name):
			// Running is the goal of a service, but only the middle of a run.
			isRun := e.status.Get("start*").Exists() || hasEnding(e.kind.Name, []string{"run", "job", "workflow"})
			e.weigh(name, value, hasEnding(value.Str, goodWords), hasBadWord(value.Str) || isRun && hasEnding(value.Str, []string{"running"}))
		}
	}
	e.weighParts("", e.status, !hasConditions && !e.status.Get("[phase,state].0").Exists())
}

// weighParts reads the phase, state or health of each part of the status, a few levels down. Any part can say that
// the object is not ready, but parts vouch for it only where the status has no summary.
func (e *evidence) weighParts(path string, part gjson.Result, mayVouch bool) {
	const mostDots = 3
	for key, value := range part.All() {
		inner := strings.TrimPrefix(path+"."+key.String(), ".")
		switch {
		case key.Str == "conditions" || isAboutAnotherTime(key.Str):
		case value.Type == gjson.JSON && strings.Count(inner, ".") < mostDots:
			e.weighParts(inner, value, mayVouch && value.IsObject())
		case value.Type == gjson.String && path != "" && (slices.Contains([]string{"phase", "state", "health"}, key.Str) || inner == "health.status"):
			e.weigh(inner, value, mayVouch && hasEnding(value.Str, goodWords), hasBadWord(value.Str))
		}
	}
}

func isAboutAnotherTime(member string) bool {
	return slices.ContainsFunc(wordsOf(member), func(word string) bool {
		return slices.Contains([]string{"desired", "next", "last", "previous", "history", "events"}, word)
	})
}

func (e *evidence) weigh(member string, value gjson.Result, isGood, isBad bool) {
	if isBad {
		e.against("status.%s is %s", phrase.OneLine(member), phrase.OneLine(value.String()))
	}
	e.saysReady = e.saysReady || isGood
}

// weighReplicas compares the counts that a kind has copied from a Deployment or a DaemonSet.
func (e *evidence) weighReplicas() {
	wanted := max(e.spec.Get("replicas").Int(), e.status.Get("replicas").Int(), e.status.Get("desiredNumberScheduled").Int())
	for _, member := range []string{"readyReplicas", "availableReplicas", "updatedReplicas", "numberReady", "numberAvailable", "updatedNumberScheduled"} {
		count := e.status.Get(member)
		if count.Type == gjson.Number && count.Int() < wanted {
			e.against("status.%s is %d of %d", member, count.Int(), wanted)
		}
		e.saysReady = e.saysReady || !strings.HasPrefix(member, "updated") && wanted > 0 && count.Int() > 0
	}
}
