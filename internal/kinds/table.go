package kinds

import "slices"

// facts is what is known of a kind beyond kinds.txt, which has its names and its scope.
type facts struct {
	// names is the rule for its objects' names, if not that of its group.
	names NameRule
	// addresses and podTemplate are paths in an object.
	addresses, podTemplate string
	// tier is nil for TierWorkloads.
	tier                  *Tier
	balancer, readyAtOnce bool
	// clusterScoped is only for a kind that kinds.txt does not list.
	clusterScoped bool
}

type groupKind struct{ group, name string }

const (
	admissionGroup   = "admissionregistration.k8s.io"
	flowControlGroup = "flowcontrol.apiserver.k8s.io"
	networkingGroup  = "networking.k8s.io"
	rbacGroup        = "rbac.authorization.k8s.io"
	resourceGroup    = "resource.k8s.io"
	storageGroup     = "storage.k8s.io"

	// everyKind stands for a kind's name in the row that gives a group's name rule, which also covers kinds that are
	// newer than kinds.txt. A group with no such row takes any name.
	everyKind = "*"
)

// table has no row for a kind of which the defaults are true.
var table = map[groupKind]facts{
	{"", everyKind}:               {names: SubdomainName},
	{"", "ConfigMap"}:             {tier: new(TierConfiguration), readyAtOnce: true},
	{"", "Event"}:                 {names: AnyName, readyAtOnce: true},
	{"", "LimitRange"}:            {readyAtOnce: true},
	{"", "Namespace"}:             {names: LabelName, tier: new(TierDefinitions)},
	{"", "Node"}:                  {addresses: "status.addresses"},
	{"", "PodTemplate"}:           {podTemplate: "template", readyAtOnce: true},
	{"", "ReplicationController"}: {podTemplate: "spec.template"},
	{"", "Secret"}:                {tier: new(TierConfiguration), readyAtOnce: true},
	{"", "Service"}:               {names: LabelName, tier: new(TierConfiguration), addresses: "status.loadBalancer.ingress", balancer: true},
	{"", "ServiceAccount"}:        {tier: new(TierAccounts), readyAtOnce: true},

	{"apps", everyKind}:            {names: SubdomainName},
	{"apps", "ControllerRevision"}: {readyAtOnce: true},
	{"apps", "DaemonSet"}:          {podTemplate: "spec.template"},
	{"apps", "Deployment"}:         {podTemplate: "spec.template"},
	{"apps", "ReplicaSet"}:         {podTemplate: "spec.template"},
	{"apps", "StatefulSet"}:        {podTemplate: "spec.template"},

	{"batch", everyKind}: {names: SubdomainName},
	{"batch", "Job"}:     {podTemplate: "spec.template"},
	// A CronJob's status only records its runs.
	{"batch", "CronJob"}: {podTemplate: "spec.jobTemplate.spec.template", readyAtOnce: true},

	{networkingGroup, everyKind}:       {names: SubdomainName},
	{networkingGroup, "Ingress"}:       {addresses: "status.loadBalancer.ingress", balancer: true},
	{networkingGroup, "IngressClass"}:  {readyAtOnce: true},
	{networkingGroup, "IPAddress"}:     {names: IPName, readyAtOnce: true},
	{networkingGroup, "NetworkPolicy"}: {readyAtOnce: true},

	{GatewayGroup, everyKind}:      {names: SubdomainName},
	{GatewayGroup, "Gateway"}:      {addresses: "status.addresses", balancer: true},
	{GatewayGroup, "GatewayClass"}: {clusterScoped: true},

	{rbacGroup, "ClusterRole"}:        {tier: new(TierConfiguration), readyAtOnce: true},
	{rbacGroup, "ClusterRoleBinding"}: {tier: new(TierConfiguration), readyAtOnce: true},
	{rbacGroup, "Role"}:               {tier: new(TierConfiguration), readyAtOnce: true},
	{rbacGroup, "RoleBinding"}:        {tier: new(TierConfiguration), readyAtOnce: true},

	{storageGroup, "CSIDriver"}:             {readyAtOnce: true},
	{storageGroup, "CSINode"}:               {readyAtOnce: true},
	{storageGroup, "CSIStorageCapacity"}:    {readyAtOnce: true},
	{storageGroup, "StorageClass"}:          {readyAtOnce: true},
	{storageGroup, "VolumeAttributesClass"}: {readyAtOnce: true},

	{resourceGroup, "DeviceClass"}:           {readyAtOnce: true},
	{resourceGroup, "ResourceClaimTemplate"}: {readyAtOnce: true},
	{resourceGroup, "ResourceSlice"}:         {readyAtOnce: true},

	{admissionGroup, everyKind}:                          {names: SubdomainName},
	{admissionGroup, "MutatingWebhookConfiguration"}:     {tier: new(TierHooks)},
	{admissionGroup, "ValidatingWebhookConfiguration"}:   {tier: new(TierHooks)},
	{admissionGroup, "ValidatingAdmissionPolicyBinding"}: {readyAtOnce: true},
	// These take effect when they are stored, and their statuses only remark on them.
	{admissionGroup, "ValidatingAdmissionPolicy"}:    {readyAtOnce: true},
	{flowControlGroup, "FlowSchema"}:                 {readyAtOnce: true},
	{flowControlGroup, "PriorityLevelConfiguration"}: {readyAtOnce: true},

	{"apiextensions.k8s.io", "CustomResourceDefinition"}: {tier: new(TierDefinitions)},
	{"apiregistration.k8s.io", "APIService"}:             {tier: new(TierHooks)},
	{"autoscaling", everyKind}:                           {names: SubdomainName},
	{"coordination.k8s.io", "Lease"}:                     {readyAtOnce: true},
	{"discovery.k8s.io", everyKind}:                      {names: SubdomainName},
	{"events.k8s.io", "Event"}:                           {readyAtOnce: true},
	{"node.k8s.io", "RuntimeClass"}:                      {readyAtOnce: true},
	{"scheduling.k8s.io", everyKind}:                     {names: SubdomainName},
	{"scheduling.k8s.io", "PriorityClass"}:               {readyAtOnce: true},
}

func (k Kind) facts() facts { return table[groupKind{k.Group, k.Name}] }

// IsClusterScoped reports whether the kind is one of the Kubernetes project's that have no namespace.
func IsClusterScoped(group, name string) bool {
	return table[groupKind{group, name}].clusterScoped ||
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
	TierDefinitions Tier = iota
	// TierAccounts is ServiceAccounts.
	TierAccounts
	// TierConfiguration is RBAC, Secrets, ConfigMaps and Services.
	TierConfiguration
	// TierWorkloads is workloads, claims and every kind that is in no other tier, custom kinds too.
	TierWorkloads
	// TierHooks is webhook configurations and APIServices, which make the API server call a workload.
	TierHooks
)

// Tier returns the kind's tier.
func (k Kind) Tier() Tier {
	if tier := k.facts().tier; tier != nil {
		return *tier
	}
	return TierWorkloads
}
