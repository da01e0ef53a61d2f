package readiness

import "github.com/tidwall/gjson"

var dataOperators = []operatorRow{
	// cloudnative-pg/cloudnative-pg: api/v1, internal/controller, pkg/reconciler/hibernation/status.go.
	{operator: "CloudNativePG", groups: "postgresql.cnpg.io", kinds: "Cluster", rule: rule{
		states: []state{{at: "phase", ready: "Cluster in healthy state"}}, counts: []count{{"readyInstances", "spec.instances"}},
		holdsOn: "cnpg.io/hibernation, Ready:status=False",
	}},
	// A Pooler has no phase before 1.30. Only its Deployment says whether the pods that it counts are ready.
	{operator: "CloudNativePG", groups: "postgresql.cnpg.io", kinds: "Pooler", rule: rule{
		states: []state{{at: "phase", ready: "active", optional: true}}, counts: []count{{"instances", "spec.instances"}}, conventions: mayObject,
	}},
	{operator: "CloudNativePG", groups: "postgresql.cnpg.io", kinds: "Backup", rule: rule{states: []state{{at: "phase", ready: "completed", final: "failed"}}}},
	{operator: "CloudNativePG", groups: "postgresql.cnpg.io", kinds: "ScheduledBackup", rule: rule{value: "status.lastCheckTime", conventions: mayObject}},
	{operator: "CloudNativePG", groups: "postgresql.cnpg.io", kinds: "Database DatabaseRole Publication Subscription", rule: rule{value: "status.applied"}},
	{operator: "CloudNativePG", groups: "postgresql.cnpg.io", kinds: "*ImageCatalog", rule: noStatus},

	// zalando/postgres-operator: pkg/apis/acid.zalan.do/v1.
	{operator: "Zalando Postgres", groups: "acid.zalan.do", kinds: "OperatorConfiguration PostgresTeam", rule: noStatus},

	// mariadb-operator/mariadb-operator: api/v1alpha1, pkg/condition.
	{operator: "MariaDB", groups: "k8s.mariadb.com", kinds: "PointInTimeRecovery", rule: noStatus},
	// A run that failed has the reason CronJobScheduled too.
	{operator: "MariaDB", groups: "k8s.mariadb.com", kinds: "Backup SqlJob", when: isOnSchedule, rule: rule{
		states:  []state{{at: `conditions.#(type=="Complete").reason`, ready: "CronJobScheduled, CronJobSuccess"}},
		holdsOn: "Complete:message=Failed",
	}},
	// Both reasons come with the status True.
	{operator: "MariaDB", groups: "k8s.mariadb.com", kinds: "*", rule: rule{holdsOn: "Complete:reason=JobFailed, Ready:reason=PendingUpdate", conventions: mustAgree}},

	// strimzi/strimzi-kafka-operator: KafkaRebalanceState.java, KafkaReconciler.java, StrimziPodSetStatus.java.
	// ProposalReady comes before the rebalance.
	{operator: "Strimzi", groups: "kafka.strimzi.io", kinds: "KafkaRebalance", rule: rule{conditions: "Ready"}},
	// A pool only configures its Kafka, which is what reports on the pods.
	{operator: "Strimzi", groups: "kafka.strimzi.io", kinds: "KafkaNodePool", rule: rule{value: "status.nodeIds", conventions: mayObject}},
	{operator: "Strimzi", groups: "core.strimzi.io", kinds: "StrimziPodSet", rule: rule{
		value: "status.pods", counts: []count{{"readyPods", "status.pods"}, {"currentPods", "status.pods"}},
	}},

	// elastic/cloud-on-k8s: pkg/apis/elasticsearch/v1/status.go, pkg/controller/common/status.go. Green needs only some nodes.
	{operator: "Elastic", groups: "elasticsearch.k8s.elastic.co", kinds: "Elasticsearch", rule: rule{
		states: []state{{at: "phase", ready: "Ready"}, {at: "health", ready: "green"}},
		counts: []count{{"availableNodes", "spec.nodeSets.#.count"}}, holdsOn: "RunningDesiredVersion:status=False", conventions: mayObject,
	}},
	{operator: "Elastic", groups: "*.k8s.elastic.co", kinds: "Kibana ApmServer EnterpriseSearch ElasticMapsServer", rule: rule{
		counts: []count{{"availableNodes", "spec.count"}}, conventions: mustAgree,
	}},

	// apache/flink-kubernetes-operator: CommonStatus.java, ResourceLifecycleState.java. DEPLOYED may yet be rolled back.
	{operator: "Flink", groups: "flink.apache.org", kinds: "FlinkDeployment", rule: rule{
		states: []state{
			{at: "jobManagerDeploymentStatus", ready: "READY"},
			{at: "jobStatus.state", ready: "RUNNING, FINISHED", optional: true},
			{at: "lifecycleState", ready: "STABLE", optional: true},
		},
		conventions: mayObject,
	}},
	{operator: "Flink", groups: "flink.apache.org", kinds: "FlinkSessionJob", rule: rule{
		states:      []state{{at: "jobStatus.state", ready: "RUNNING, FINISHED"}, {at: "lifecycleState", ready: "STABLE", optional: true}},
		conventions: mayObject,
	}},

	// kubeflow/spark-operator: api/v1beta2, internal/controller, pkg/util/sparkapplication.go.
	{operator: "Spark", groups: "sparkoperator.k8s.io", kinds: "SparkApplication", when: alwaysRestarts, rule: rule{
		states: []state{{at: "applicationState.state", ready: "RUNNING"}}, conventions: mayObject,
	}},
	{operator: "Spark", groups: "sparkoperator.k8s.io", kinds: "SparkApplication", rule: rule{
		states: []state{{at: "applicationState.state", ready: "COMPLETED", final: "FAILED"}},
	}},
	{operator: "Spark", groups: "sparkoperator.k8s.io", kinds: "ScheduledSparkApplication", rule: rule{
		states: []state{{at: "scheduleState", ready: "Scheduled", final: "FailedValidation"}},
	}},

	// vmware-tanzu/velero: pkg/apis/velero/v1, pkg/controller.
	{operator: "Velero", groups: "velero.io", kinds: "*Backup *Restore", rule: rule{
		states: []state{{at: "phase", ready: "Completed", final: "Failed, PartiallyFailed, FailedValidation"}},
	}},
	{operator: "Velero", groups: "velero.io", kinds: "Schedule", rule: rule{states: []state{{at: "phase", ready: "Enabled"}}}},
	{operator: "Velero", groups: "velero.io", kinds: "VolumeSnapshotLocation", rule: noStatus},
}

func isOnSchedule(spec gjson.Result) bool {
	return spec.Get("schedule").IsObject() && !spec.Get("schedule.suspend").Bool()
}

// alwaysRestarts is true of a Spark application that never completes. Any other runs to an end, like a Job.
func alwaysRestarts(spec gjson.Result) bool { return spec.Get("restartPolicy.type").Str == "Always" }
