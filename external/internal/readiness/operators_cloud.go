package readiness

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

const (
	crossplaneGroups = "*.crossplane.io *.upbound.io"
	clusterAPIGroups = "cluster.x-k8s.io *.cluster.x-k8s.io"
)

var cloudOperators = []operatorRow{
	// crossplane/crossplane: conditions.go in apis/pkg/v1, apis/apiextensions/v1 and apis/ops/v1alpha1, and apis/core/v2.
	{operator: "Crossplane", groups: crossplaneGroups, kinds: "*", when: isManagedResource, rule: rule{conditions: "Ready, Synced", conventions: mayObject}},
	{operator: "Crossplane", groups: "pkg.crossplane.io", kinds: "Provider Configuration Function", rule: rule{conditions: "Installed, Healthy"}},
	{operator: "Crossplane", groups: "apiextensions.crossplane.io", kinds: "CompositeResourceDefinition", rule: rule{conditions: "Established", check: claimOffered}},
	{operator: "Crossplane", groups: "ops.crossplane.io", kinds: "Operation", rule: rule{conditions: "Succeeded", failsOn: "Succeeded:status=False"}},
	{operator: "Crossplane", groups: "apiextensions.crossplane.io pkg.crossplane.io", kinds: "Composition CompositionRevision *Config", rule: rule{
		holdsOn: "ValidPipeline:status=False", conventions: mayObject,
	}},
	{operator: "Crossplane", groups: crossplaneGroups, kinds: "*ProviderConfig ProviderConfigUsage", rule: noStatus},

	// aws-controllers-k8s/runtime: apis/core/v1alpha1, pkg/runtime.
	{operator: "ACK", groups: "*.services.k8s.aws", kinds: "*", rule: rule{
		conditions: "ACK.ResourceSynced", failsOn: "ACK.Terminal", holdsOn: "ACK.Recoverable", check: awsStatusSettled,
	}},
	// An export that works has an empty list, and one whose source is missing has no status.
	{operator: "ACK", groups: "services.k8s.aws", kinds: "FieldExport", rule: rule{value: "status.conditions", failsOn: "ACK.Terminal", holdsOn: "ACK.Recoverable"}},
	{operator: "ACK", groups: "services.k8s.aws", kinds: "IAMRoleSelector", rule: noStatus},

	// Azure/azure-service-operator: v2/pkg/genruntime/conditions/conditions.go.
	{operator: "Azure Service Operator", groups: "*.azure.com", kinds: "*", rule: rule{failsOn: "Ready:severity=Error", conventions: mustAgree}},

	// kubernetes-sigs/cluster-api: api/core and api/addons. The phase Provisioned comes before anything runs.
	{operator: "Cluster API", groups: clusterAPIGroups, kinds: "Cluster KubeadmControlPlane", rule: rule{
		holdsOn: "RollingOut, ScalingUp, ScalingDown", check: availableOrReady, conventions: mustAgree,
	}},
	{operator: "Cluster API", groups: "cluster.x-k8s.io", kinds: "Machine MachineDeployment MachinePool", rule: rule{
		states: []state{{at: "phase", ready: "Running"}}, counts: []count{{"readyReplicas", "spec.replicas"}},
		holdsOn: "RollingOut", conventions: mayObject,
	}},
	{operator: "Cluster API", groups: "cluster.x-k8s.io", kinds: "MachineHealthCheck", rule: rule{
		value: "status.expectedMachines", counts: []count{{"currentHealthy", "status.expectedMachines"}}, holdsOn: "RemediationAllowed:status=False",
	}},
	{operator: "Cluster API", groups: "addons.cluster.x-k8s.io", kinds: "ClusterResourceSet", rule: rule{conditions: "ResourcesApplied"}},
	{operator: "Cluster API", groups: clusterAPIGroups, kinds: "*Template MachineDrainRule", rule: noStatus},
}

func isManagedResource(spec gjson.Result) bool { return spec.Get("forProvider").Exists() }

func claimOffered(c *Check) {
	if c.spec.Get("claimNames").Exists() {
		c.requireOwn("Offered")
	}
}

// awsBadWords are besides the usual ones. They are from aws-controllers-k8s' controllers for acm, elbv2 and rds.
var awsBadWords = []string{"inactive", "expired", "revoked", "timed", "deleted", "full", "impaired", "incompatible", "inaccessible", "insufficient", "unsupported"}

// awsRestingStates only sound unfinished. A balancer has its name by then, and ACK does not look again for ten hours.
var awsRestingStates = [][2]string{{"LoadBalancer", "provisioning"}, {"MonitoringSchedule", "Scheduled"}}

// awsStatusSettled reads the member that is about the whole resource, such as status, or tableStatus of a Table. For
// many kinds, ACK.ResourceSynced says only that AWS took the request.
func awsStatusSettled(c *Check) {
	for key, value := range c.status.All() {
		for _, ending := range []string{"status", "state"} {
			subject, isSummary := strings.CutSuffix(strings.ToLower(key.Str), ending)
			text := cmp.Or(value.Str, value.Get("code").Str, value.Get("name").Str)
			if !isSummary || !strings.Contains(strings.ToLower(c.kind.Name), subject) || slices.Contains(awsRestingStates, [2]string{c.kind.Name, text}) {
				continue
			}
			if hasBadWord(text) || slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(awsBadWords, word) }) {
				c.against("status.%s is %s", key.Str, phrase.OneLine(text))
			}
		}
	}
}

// availableOrReady takes the summary of either version of the API: v1beta2 has Available, and v1beta1 has Ready.
func availableOrReady(c *Check) {
	if len(c.conditions.own().ofType("Available")) > 0 {
		c.requireOwn("Available")
	} else {
		c.requireOwn("Ready")
	}
}
