package status

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/phrase"
	"github.com/kubestatus/kubestatus/external/protocol"
)

func (j *judgement) checkReady() {
	switch {
	case !j.rules.Ready, j.kind.IsReadyAtOnce(), j.rules.kindHasNoStatus && j.known.ready == nil:
	case j.known.ready != nil:
		j.known.ready(j)
	default:
		readyByConvention(j)
	}
	if j.rules.Ready && j.kind.PodTemplatePath() != "" && j.State > Unresolved {
		j.PodSelector = podSelector(j.spec.Get("selector"))
	}
}

// The rest are the parts from which a kind's rule is made.

func conditionsTrue(types ...string) func(*judgement) {
	return func(j *judgement) {
		for _, name := range types {
			if len(j.conditions.own().ofType(name)) == 0 {
				j.requireTrue(nil, name)
			} else {
				j.requireTrue(j.conditions[:1], name)
			}
		}
	}
}

func phaseIs(phases ...string) func(*judgement) {
	return func(j *judgement) {
		if phase := j.status.Get("phase").Str; !slices.Contains(phases, phase) {
			j.hold("is not %s", strings.Join(phases, " or "))
			j.see("status.phase is %q", phrase.OneLine(phase))
		}
	}
}

func valueAt(path string) func(*judgement) {
	return func(j *judgement) {
		if value := j.object.JSON.Get(path); value.String() == "" || value.Type == gjson.False {
			j.hold("has no %s", path)
		}
	}
}

// requireTrue holds the wait until each of the lists has the condition, True for the present generation.
func (j *judgement) requireTrue(lists conditionLists, name string) {
	for _, list := range lists {
		j.holdForConditions(list.ofType(name))
	}
	j.requireCondition(lists, protocol.Condition{Type: name, Status: "True"})
}

// requireObserved is for a kind whose counts mean nothing until its controller has written them once.
func (j *judgement) requireObserved() {
	if _, observed := observedGeneration(j.status); !observed {
		j.hold("has not been seen by its controller")
	}
}

func (j *judgement) failIf(name, status string) {
	for _, c := range j.conditions.own().ofType(name) {
		if c.hasStatus(status) {
			j.failOn(c)
		}
	}
}

// failOn fails the wait with a condition, unless it is about an earlier generation.
func (j *judgement) failOn(c condition) {
	switch {
	case !j.isCurrent(c):
	case j.State < Failed:
		j.fail("has failed: %s", c)
	case !strings.Contains(j.Reason, c.String()):
		j.see("%s", c)
	}
}
