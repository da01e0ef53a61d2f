package kinds

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestEveryRowIsOfAKnownKind(t *testing.T) {
	for key, row := range factsByKind() {
		isBuiltIn := slices.ContainsFunc(BuiltIn(), func(k Kind) bool { return k.Is(key[0], key[1]) })
		switch {
		case !isBuiltIn && row.group != GatewayGroup:
			t.Errorf("%v is not in kinds.txt", key)
		case isBuiltIn && row.clusterScoped:
			t.Errorf("%v has its scope in kinds.txt", key)
		case row.balancer && row.addresses == "":
			t.Errorf("%v is a balancer with no addresses", key)
		}
	}
}

func TestFacts(t *testing.T) {
	type known struct {
		Names                  NameRule
		Addresses, PodTemplate string
		Balancer, ReadyAtOnce  bool
	}
	for word, want := range map[string]known{
		"Service":                             {Names: LabelName, Addresses: "status.loadBalancer.ingress", Balancer: true},
		"Node":                                {Names: SubdomainName, Addresses: "status.addresses"},
		"Gateway." + GatewayGroup:             {Names: SubdomainName, Addresses: "status.addresses", Balancer: true},
		"HTTPRoute." + GatewayGroup:           {Names: SubdomainName},
		"Deployment.apps":                     {Names: SubdomainName, PodTemplate: "spec.template"},
		"CronJob.batch":                       {Names: SubdomainName, PodTemplate: "spec.jobTemplate.spec.template", ReadyAtOnce: true},
		"PodTemplate":                         {Names: SubdomainName, PodTemplate: "template", ReadyAtOnce: true},
		"Event":                               {Names: AnyName, ReadyAtOnce: true},
		"IPAddress." + "networking.k8s.io":    {Names: IPName, ReadyAtOnce: true},
		"Role." + "rbac.authorization.k8s.io": {Names: AnyName, ReadyAtOnce: true},
		"EndpointSlice.discovery.k8s.io":      {Names: SubdomainName},
		"Service.serving.knative.dev":         {Names: AnyName},
	} {
		name, group, _ := strings.Cut(word, ".")
		k := Kind{Group: group, Name: name}
		labtest.Equal(t, word, known{k.NameRule(), k.AddressPath(), k.PodTemplatePath(), k.IsBalancer(), k.IsReadyAtOnce()}, want)
		labtest.Equal(t, word+" has addresses", k.HasAddresses(), want.Addresses != "")
	}
}

func TestTiers(t *testing.T) {
	tiers := map[Tier][]string{}
	for _, kind := range BuiltIn() {
		if kind.Tier() != TierWorkloads {
			tiers[kind.Tier()] = append(tiers[kind.Tier()], kind.Name)
		}
	}
	labtest.Equal(t, "the other tiers", tiers, map[Tier][]string{
		TierDefinitions:   {"Namespace", "CustomResourceDefinition"},
		TierAccounts:      {"ServiceAccount"},
		TierConfiguration: {"ConfigMap", "Secret", "Service", "ClusterRoleBinding", "ClusterRole", "RoleBinding", "Role"},
		TierHooks:         {"APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
	})
	labtest.Equal(t, "a custom kind", Kind{Group: "example.com", Name: "Namespace"}.Tier(), TierWorkloads)
}
