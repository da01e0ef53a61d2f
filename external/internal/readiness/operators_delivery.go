package readiness

import (
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

var deliveryOperators = []operatorRow{
	// fluxcd/source-controller: internal/controller/helmrepository_controller.go. fluxcd/notification-controller: api/v1beta3.
	{operator: "Flux", groups: "source.toolkit.fluxcd.io", kinds: "HelmRepository", when: isOCI, rule: noStatus},
	{operator: "Flux", groups: "notification.toolkit.fluxcd.io", kinds: "Alert Provider", rule: noStatus},

	// argoproj/argo-cd: pkg/apis/application/v1alpha1/types.go.
	{operator: "Argo CD", groups: "argoproj.io", kinds: "Application", rule: rule{
		states: []state{
			{at: "sync.status", ready: "Synced"}, {at: "health.status", ready: "Healthy"},
			{at: "operationState.phase", ready: "Succeeded", optional: true},
		},
		check: argoApplicationReady,
	}},
	{operator: "Argo CD", groups: "argoproj.io", kinds: "AppProject", rule: noStatus},

	// argoproj/argo-rollouts: utils/rollout/rolloututil.go, pkg/apis/rollouts/v1alpha1/analysis_types.go.
	{operator: "Argo Rollouts", groups: "argoproj.io", kinds: "Rollout", rule: rule{
		states: []state{{at: "phase", ready: "Healthy", optional: true}}, check: argoRolloutReady,
	}},
	{operator: "Argo Rollouts", groups: "argoproj.io", kinds: "AnalysisRun Experiment", rule: rule{
		states: []state{{at: "phase", ready: "Successful", final: "Failed, Error, Inconclusive"}},
	}},
	{operator: "Argo Rollouts", groups: "argoproj.io", kinds: "*AnalysisTemplate", rule: noStatus},

	// fluxcd/flagger: pkg/apis/flagger/v1beta1/status.go, pkg/canary/status.go. It only reads the other two kinds.
	{operator: "Flagger", groups: "flagger.app", kinds: "Canary", rule: rule{states: []state{{at: "phase", ready: "Initialized, Succeeded"}}}},
	{operator: "Flagger", groups: "flagger.app", kinds: "MetricTemplate AlertProvider", rule: noStatus},

	// operator-framework/api: pkg/operators. operator-framework/operator-lifecycle-manager: pkg/controller/operators/catalog/operator.go.
	{operator: "OLM", groups: "operators.coreos.com", kinds: "Subscription", rule: rule{
		states:  []state{{at: "state", ready: "AtLatestKnown"}},
		holdsOn: "InstallPlanMissing, BundleUnpacking", conventions: mayObject,
	}},
	// The phase InstallReady comes before the install.
	{operator: "OLM", groups: "operators.coreos.com", kinds: "ClusterServiceVersion", rule: rule{states: []state{{at: "phase", ready: "Succeeded"}}}},
	{operator: "OLM", groups: "operators.coreos.com", kinds: "InstallPlan", rule: rule{states: []state{{at: "phase", ready: "Complete", final: "Failed"}}}},
	{operator: "OLM", groups: "operators.coreos.com", kinds: "CatalogSource", rule: rule{states: []state{{at: "connectionState.lastObservedState", ready: "READY"}}}},
	{operator: "OLM", groups: "operators.coreos.com", kinds: "OperatorGroup", rule: rule{
		value: "status.lastUpdated", holdsOn: "OperatorGroupServiceAccount, MultipleOperatorGroup",
	}},
}

func isOCI(spec gjson.Result) bool { return spec.Get("type").Str == "oci" }

func argoApplicationReady(c *Check) {
	// Its conditions have no status: to be listed is to hold.
	for _, cond := range c.conditions.own().conditions {
		if strings.HasSuffix(cond.conditionType(), "Error") {
			c.against("%s", phrase.OneLine(cond.conditionType()+": "+cond.Get("message").Str))
		}
	}
	if c.object.Get("operation").IsObject() {
		c.Hold("has a sync under way")
	}
	// It echoes no generation, but it does echo the source that it compared.
	member := "source"
	if c.spec.Get("sources.0").Exists() {
		member = "sources"
	}
	source, compared := c.spec.Get(member), c.status.Get("sync.comparedTo")
	if c.checksGeneration && source.Exists() && compared.Exists() && !maps.Equal(settingsIn(source), settingsIn(compared.Get(member))) {
		c.Hold("has not been compared with its present spec.%s", member)
		c.Hint(staleHint)
	}
}

func argoRolloutReady(c *Check) {
	// An edit of the Deployment in workloadRef raises this annotation, and not the Rollout's generation.
	wanted, observed := c.object.Get(`metadata.annotations.rollout\.argoproj\.io/workload-generation`), c.status.Get("workloadObservedGeneration")
	if c.checksGeneration && observed.Exists() && observed.Int() < wanted.Int() {
		c.Hold("has no status for generation %d of its workload", wanted.Int())
	}
	if c.status.Get("controllerPause").Bool() || c.status.Get("pauseConditions.0").Exists() {
		c.Hold("is paused")
	}
	if c.status.Get("phase").Str == "" {
		argoRolloutPromoted(c)
	}
}

// argoRolloutPromoted stands in for a phase that the controller has not written, as the project's own client does.
func argoRolloutPromoted(c *Check) {
	c.each("InvalidSpec, Progressing:status=False", c.holdOn)
	wanted := int64(1)
	if c.spec.Get("replicas").Exists() {
		wanted = c.wantedReplicas()
	}
	c.requireCount("updatedReplicas", wanted, "updated")
	c.requireCount("availableReplicas", wanted, "available")
	hash, isBlueGreen := c.status.Get("currentPodHash").Str, c.spec.Get("strategy.blueGreen").Exists()
	if hash == "" || c.status.Get("stableRS").Str != hash || isBlueGreen && c.status.Get("blueGreen.activeSelector").Str != hash {
		c.Hold("is not fully promoted")
	}
	if !isBlueGreen && !c.spec.Get("strategy.canary.trafficRouting").Exists() {
		c.requireAgreement(count{"updatedReplicas", "status.replicas"})
	}
}
