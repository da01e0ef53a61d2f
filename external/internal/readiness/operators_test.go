package readiness

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// operatorCase is a ready object of a kind, then another with words of its verdict, as in a readyCase.
type operatorCase struct{ kind, ready, other, want string }

func TestReadinessOfOperators(t *testing.T) {
	for _, c := range operatorCases {
		checkReadyCases(t, []readyCase{{c.kind, c.ready, ""}, {c.kind, c.other, c.want}})
	}
}

func rowOf(t *testing.T, kind, object string) *operatorRow {
	return operatorRowFor(kindNamed(kind), objectFrom(t, object).Get("spec"))
}

// This also finds a row that an earlier one hides.
func TestEveryOperatorRowHasATestRow(t *testing.T) {
	tested := map[*operatorRow]bool{}
	for _, c := range operatorCases {
		if c.want == "" {
			t.Errorf("%s needs an object that is not ready", c.kind)
		}
		tested[rowOf(t, c.kind, c.ready)] = true
	}
	for _, part := range operatorParts {
		for i, row := range part {
			if !tested[&part[i]] {
				t.Errorf("%s: no row of operatorCases has a ready object for %q in %s", row.operator, row.kinds, row.groups)
			}
		}
	}
}

func TestNoEvidenceIsNotReady(t *testing.T) {
	for _, c := range operatorCases {
		row := rowOf(t, c.kind, c.ready)
		if row == nil || isReadyOnceItExists(row.rule) {
			continue
		}
		spec := objectFrom(t, c.ready).Get("{spec}")
		check := NewCheck(kindNamed(c.kind), spec, true)
		if check.RequireReady(); check.Reason == "" {
			t.Errorf("%s is ready with no status", c.kind)
		}
	}
}

func isReadyOnceItExists(r rule) bool {
	needsState := slices.ContainsFunc(r.states, func(s state) bool { return !s.optional })
	return r.conventions == mayObject && r.conditions == "" && r.value == "" && !needsState
}

func TestKindThatLeansOnTheConventionsMayStillHaveNoStatus(t *testing.T) {
	for kind, want := range map[string]bool{"Canary.flagger.app": true, "Alert.notification.toolkit.fluxcd.io": true, "HelmRepository.source.toolkit.fluxcd.io": false} {
		if HasRule(kindNamed(kind)) != want {
			t.Errorf("HasRule(%s) is not %t", kind, want)
		}
	}
}

func TestEchoedGenerationIsIgnoredOnRequest(t *testing.T) {
	object := objectFrom(t, "status: {syncedResourceVersion: 1-a, "+readyTrue+"}")
	check := NewCheck(kindNamed("ExternalSecret.external-secrets.io"), object, false)
	if check.RequireReady(); check.Reason != "" {
		t.Errorf("it %s", check.Reason)
	}
}

func TestSuspendedObjectGetsNoHintToWaitOrSkipTheGeneration(t *testing.T) {
	check := NewCheck(kindNamed("Kustomization.kustomize.toolkit.fluxcd.io"), objectFrom(t, "spec: {suspend: true}, status: {observedGeneration: -1}"), true)
	check.RequireCurrent(nil)
	if check.RequireReady(); check.Reason != "is suspended" || check.SaysNothing || len(check.Hints) > 0 {
		t.Errorf("it %s. %s", check.Reason, strings.Join(check.Hints, " "))
	}
}

func TestRolloutWaitsForTheGenerationOfItsWorkload(t *testing.T) {
	object := gjson.Parse(`{"metadata": {"annotations": {"rollout.argoproj.io/workload-generation": "3"}},
		"status": {"phase": "Healthy", "workloadObservedGeneration": "2"}}`)
	check := NewCheck(kindNamed("Rollout.argoproj.io"), object, true)
	if check.RequireReady(); !strings.Contains(check.Reason, "generation 3") {
		t.Errorf("got %q", check.Reason)
	}
}
