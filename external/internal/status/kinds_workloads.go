package status

// The rules for a Deployment, a StatefulSet and a DaemonSet are those of "kubectl rollout status".
var workloadKinds = kindRows{
	{"apps", "Deployment"}:                     {ready: deploymentReady},
	{"apps", "StatefulSet"}:                    {ready: statefulSetReady},
	{"apps", "DaemonSet"}:                      {ready: daemonSetReady},
	{"apps", "ReplicaSet"}:                     {ready: replicaSetReady},
	{"", "ReplicationController"}:              {ready: replicaSetReady},
	{"batch", "Job"}:                           {ready: jobReady},
	{"", "Pod"}:                                {ready: podReady},
	{"autoscaling", "HorizontalPodAutoscaler"}: {ready: conditionsTrue("AbleToScale")},
	{"policy", "PodDisruptionBudget"}:          {ready: disruptionBudgetReady},
}

// requireCount holds the wait while a count of the status is short.
func (j *judgement) requireCount(member string, wanted int64, state string) {
	if count := j.status.Get(member).Int(); count < wanted {
		j.hold("has %d of %d pods %s", count, wanted, state)
	}
}

func (j *judgement) wantedReplicas() int64 { return j.spec.Get("replicas").Int() }

func deploymentReady(j *judgement) {
	j.requireObserved()
	for _, c := range j.conditions.own().ofType("Progressing") {
		if c.Get("reason").Str == "ProgressDeadlineExceeded" {
			j.failOn(c)
		}
	}
	updated := j.status.Get("updatedReplicas").Int()
	j.requireCount("updatedReplicas", j.wantedReplicas(), "updated")
	if old := j.status.Get("replicas").Int() - updated; old > 0 {
		j.hold("still has %d of its old pods", old)
	}
	j.requireCount("availableReplicas", updated, "available")
	if j.spec.Get("paused").Bool() {
		j.see("it is paused")
	}
}

func statefulSetReady(j *judgement) {
	j.requireObserved()
	j.requireCount("readyReplicas", j.wantedReplicas(), "ready")
	switch strategy := j.spec.Get("updateStrategy"); {
	case strategy.Get("type").Str == "OnDelete":
	case strategy.Get("rollingUpdate").Exists():
		j.requireCount("updatedReplicas", j.wantedReplicas()-strategy.Get("rollingUpdate.partition").Int(), "updated")
	case j.status.Get("updateRevision").Str != j.status.Get("currentRevision").Str:
		j.requireCount("updatedReplicas", j.wantedReplicas(), "updated")
		j.hold("has not finished its rolling update")
	}
}

func daemonSetReady(j *judgement) {
	j.requireObserved()
	wanted := j.status.Get("desiredNumberScheduled").Int()
	if j.spec.Get("updateStrategy.type").Str == "OnDelete" {
		j.requireCount("numberReady", wanted, "ready")
		return
	}
	j.requireCount("updatedNumberScheduled", wanted, "updated")
	j.requireCount("numberAvailable", wanted, "available")
}

func replicaSetReady(j *judgement) {
	j.requireObserved()
	j.requireCount("availableReplicas", j.wantedReplicas(), "available")
}

func disruptionBudgetReady(j *judgement) {
	j.requireObserved()
	j.requireCount("currentHealthy", j.status.Get("desiredHealthy").Int(), "healthy")
}

func jobReady(j *judgement) {
	j.failIf("Failed", "True")
	if complete := j.conditions.own().ofType("Complete"); len(complete) == 0 || !complete[0].hasStatus("True") {
		j.hold("is not complete")
		j.see("%d pods active, %d succeeded and %d failed", j.status.Get("active").Int(), j.status.Get("succeeded").Int(), j.status.Get("failed").Int())
	}
	if j.spec.Get("suspend").Bool() {
		j.see("it is suspended")
	}
}

func podReady(j *judgement) {
	trouble, _ := PodTrouble(j.object)
	switch {
	case j.status.Get("phase").Str == "Failed":
		j.fail("has failed: it %s", trouble)
	case trouble != "":
		j.hold("is not ready")
		j.see("it %s", trouble)
	}
}
