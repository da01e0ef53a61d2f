package readiness

import "github.com/kubestatus/kubestatus/internal/lists"

// The rules for a Deployment, a StatefulSet and a DaemonSet are those of "kubectl rollout status".
var workloadKinds = rows{
	{"apps", "Deployment"}:                     {check: deploymentReady},
	{"apps", "StatefulSet"}:                    {check: statefulSetReady},
	{"apps", "DaemonSet"}:                      {check: daemonSetReady},
	{"apps", "ReplicaSet"}:                     {check: replicaSetReady},
	{"", "ReplicationController"}:              {check: replicaSetReady},
	{"batch", "Job"}:                           {failsOn: "Failed", check: jobReady},
	{"", "Pod"}:                                {holdsOn: "PodResizePending, PodResizeInProgress", check: podReady},
	{"autoscaling", "HorizontalPodAutoscaler"}: {conditions: "AbleToScale", check: autoscalerReady},
	{"policy", "PodDisruptionBudget"}:          {check: disruptionBudgetReady},
}

// requireCount holds the wait while a count of the status is short.
func (c *Check) requireCount(member string, wanted int64, state string) {
	if count := c.status.Get(member).Int(); count < wanted {
		c.Hold("has %d of %d pods %s", count, wanted, state)
	}
}

// requireNoSurplus holds the wait while a workload that has been scaled down still has the pods that it is to lose.
func (c *Check) requireNoSurplus() {
	if count := c.status.Get("replicas").Int(); count > c.wantedReplicas() {
		c.Hold("still has %d pods, and is to have %d", count, c.wantedReplicas())
	}
}

func (c *Check) wantedReplicas() int64 { return c.spec.Get("replicas").Int() }

func deploymentReady(c *Check) {
	c.requireObserved()
	c.each("Progressing:reason=ProgressDeadlineExceeded", c.failOn)
	updated := c.status.Get("updatedReplicas").Int()
	c.requireCount("updatedReplicas", c.wantedReplicas(), "updated")
	if old := c.status.Get("replicas").Int() - updated; old > 0 {
		c.Hold("still has %d of its old pods", old)
	}
	c.requireCount("availableReplicas", updated, "available")
	c.requireNoSurplus()
	if c.spec.Get("paused").Bool() {
		c.See("it is paused")
	}
}

func statefulSetReady(c *Check) {
	c.requireObserved()
	c.requireCount("readyReplicas", c.wantedReplicas(), "ready")
	if c.spec.Get("minReadySeconds").Int() > 0 {
		c.requireCount("availableReplicas", c.wantedReplicas(), "available")
	}
	c.requireNoSurplus()
	switch strategy := c.spec.Get("updateStrategy"); {
	case strategy.Get("type").Str == "OnDelete":
	case strategy.Get("rollingUpdate").Exists():
		c.requireCount("updatedReplicas", c.wantedReplicas()-strategy.Get("rollingUpdate.partition").Int(), "updated")
	case c.status.Get("updateRevision").Str != c.status.Get("currentRevision").Str:
		c.requireCount("updatedReplicas", c.wantedReplicas(), "updated")
		c.Hold("has not finished its rolling update")
	}
}

// daemonSetReady allows misscheduled pods, since one stays for good on a Node that has since been tainted.
func daemonSetReady(c *Check) {
	c.requireObserved()
	wanted := c.status.Get("desiredNumberScheduled").Int()
	if c.spec.Get("updateStrategy.type").Str == "OnDelete" {
		c.requireCount("numberReady", wanted, "ready")
		return
	}
	c.requireCount("updatedNumberScheduled", wanted, "updated")
	c.requireCount("numberAvailable", wanted, "available")
}

func replicaSetReady(c *Check) {
	c.requireObserved()
	c.requireCount("availableReplicas", c.wantedReplicas(), "available")
	c.requireNoSurplus()
}

// autoscalerReady allows 0, at which an autoscaler leaves a workload that somebody has scaled to nothing.
func autoscalerReady(c *Check) {
	if wanted := c.status.Get("desiredReplicas").Int(); wanted > 0 && (wanted < c.spec.Get("minReplicas").Int() || wanted > c.spec.Get("maxReplicas").Int()) {
		c.Hold("still wants %d pods, which is outside its bounds", wanted)
	}
}

func disruptionBudgetReady(c *Check) {
	c.requireObserved()
	c.requireCount("currentHealthy", c.status.Get("desiredHealthy").Int(), "healthy")
}

func jobReady(c *Check) {
	if !lists.First(c.conditions.own().ofType("Complete")).hasStatus("True") {
		c.Hold("is not complete")
		c.See("%d pods active, %d succeeded and %d failed", c.status.Get("active").Int(), c.status.Get("succeeded").Int(), c.status.Get("failed").Int())
	}
	if c.spec.Get("suspend").Bool() {
		c.See("it is suspended")
	}
}

func podReady(c *Check) {
	trouble, _ := PodTrouble(c.object)
	switch {
	case c.status.Get("phase").Str == "Failed":
		c.Fail("has failed: it %s", trouble)
	case trouble != "":
		c.Hold("is not ready")
		c.See("it %s", trouble)
	}
}
