package kinds

import (
	"slices"
	"strings"
	"sync"
)

// facts is what is known of some kinds of one group beyond kinds.txt, which has their names and their scope.
type facts struct {
	// kinds has spaces between them.
	group, kinds string
	// names is the rule for their objects' names, if not that of the group.
	names NameRule
	// addresses and podTemplate are paths in an object.
	addresses, podTemplate string
	tier                   Tier
	balancer, readyAtOnce  bool
	// clusterScoped is only for a kind that kinds.txt does not list.
	clusterScoped bool
}

// table has no row for a kind of which the defaults are true.
var table = []facts{
	{kinds: "Namespace", names: LabelName, tier: TierDefinitions},
	{kinds: "ServiceAccount", tier: TierAccounts, readyAtOnce: true},
	{kinds: "ConfigMap Secret", tier: TierConfiguration, readyAtOnce: true},
	{kinds: "Service", names: LabelName, tier: TierConfiguration, addresses: "status.loadBalancer.ingress", balancer: true},
	{kinds: "Event", names: AnyName, readyAtOnce: true},
	{kinds: "LimitRange", readyAtOnce: true},
	{kinds: "Node", addresses: "status.addresses"},
	{kinds: "PodTemplate", podTemplate: "template", readyAtOnce: true},
	{kinds: "ReplicationController", podTemplate: "spec.template"},
	{group: "apps", kinds: "DaemonSet Deployment ReplicaSet StatefulSet", podTemplate: "spec.template"},
	{group: "apps", kinds: "ControllerRevision", readyAtOnce: true},
	{group: "batch", kinds: "Job", podTemplate: "spec.template"},
	// A CronJob's status only records its runs.
	{group: "batch", kinds: "CronJob", podTemplate: "spec.jobTemplate.spec.template", readyAtOnce: true},
	{group: "networking.k8s.io", kinds: "Ingress", addresses: "status.loadBalancer.ingress", balancer: true},
	{group: "networking.k8s.io", kinds: "IngressClass NetworkPolicy", readyAtOnce: true},
	{group: "networking.k8s.io", kinds: "IPAddress", names: IPName, readyAtOnce: true},
	{group: GatewayGroup, kinds: "Gateway", addresses: "status.addresses", balancer: true},
	{group: GatewayGroup, kinds: "GatewayClass", clusterScoped: true},
	{group: "rbac.authorization.k8s.io", kinds: "ClusterRole ClusterRoleBinding Role RoleBinding", tier: TierConfiguration, readyAtOnce: true},
	{group: "storage.k8s.io", kinds: "CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttributesClass", readyAtOnce: true},
	{group: "resource.k8s.io", kinds: "DeviceClass ResourceClaimTemplate ResourceSlice", readyAtOnce: true},
	{group: "admissionregistration.k8s.io", kinds: "MutatingWebhookConfiguration ValidatingWebhookConfiguration", tier: TierHooks},
	// These take effect when they are stored, and their statuses only remark on them.
	{group: "admissionregistration.k8s.io", kinds: "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding", readyAtOnce: true},
	{group: "flowcontrol.apiserver.k8s.io", kinds: "FlowSchema PriorityLevelConfiguration", readyAtOnce: true},
	{group: "apiextensions.k8s.io", kinds: "CustomResourceDefinition", tier: TierDefinitions},
	{group: "apiregistration.k8s.io", kinds: "APIService", tier: TierHooks},
	{group: "coordination.k8s.io", kinds: "Lease", readyAtOnce: true},
	{group: "events.k8s.io", kinds: "Event", readyAtOnce: true},
	{group: "node.k8s.io", kinds: "RuntimeClass", readyAtOnce: true},
	{group: "scheduling.k8s.io", kinds: "PriorityClass", readyAtOnce: true},
}

var factsByKind = sync.OnceValue(func() map[[2]string]facts {
	byKind := map[[2]string]facts{}
	for _, row := range table {
		for name := range strings.FieldsSeq(row.kinds) {
			byKind[[2]string{row.group, name}] = row
		}
	}
	return byKind
})

func (k Kind) facts() facts { return factsByKind()[[2]string{k.Group, k.Name}] }

// IsClusterScoped reports whether the kind is one of the Kubernetes project's that have no namespace.
func IsClusterScoped(group, name string) bool {
	return Kind{Group: group, Name: name}.facts().clusterScoped ||
		slices.ContainsFunc(BuiltIn(), func(k Kind) bool { return k.Is(group, name) && !k.Namespaced })
}

// AddressPath returns the usual place of the kind's addresses, such as status.addresses, or "" if it has none.
func (k Kind) AddressPath() string { return k.facts().addresses }

// HasAddresses reports whether the kind has a usual place for addresses.
func (k Kind) HasAddresses() bool { return k.AddressPath() != "" }

// IsBalancer reports whether objects of the kind can ask for a load balancer, whose addresses they then publish.
func (k Kind) IsBalancer() bool { return k.facts().balancer }

// PodTemplatePath returns the place of the kind's pod template, such as spec.template, or "" if it has none.
func (k Kind) PodTemplatePath() string { return k.facts().podTemplate }

// IsReadyAtOnce reports whether an object of the kind is ready as soon as it exists. Having no status is not enough:
// Endpoints and EndpointSlices wait for an endpoint, and webhook configurations for their CA bundles.
func (k Kind) IsReadyAtOnce() bool { return k.facts().readyAtOnce }

// Tier is a kind's place in the order of creation. A lower tier comes first.
type Tier int

// The tiers.
const (
	// TierDefinitions is Namespaces and CRDs.
	TierDefinitions Tier = iota - 3
	// TierAccounts is ServiceAccounts.
	TierAccounts
	// TierConfiguration is RBAC, Secrets, ConfigMaps and Services.
	TierConfiguration
	// TierWorkloads, the zero Tier, is workloads, claims and every kind that is in no other tier, custom kinds too.
	TierWorkloads
	// TierHooks is webhook configurations and APIServices, which make the API server call a workload.
	TierHooks
)

// Tier returns the kind's tier.
func (k Kind) Tier() Tier { return k.facts().tier }
