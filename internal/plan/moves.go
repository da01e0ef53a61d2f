package plan

import (
	"slices"

	"github.com/kubestatus/kubestatus/internal/kinds"
)

// Moves says which edits can move a balancer's address. modules/status/moves.json is a copy, which a test keeps.
//
// The values of these fields are hashed into users' state, so a new entry would make the address unknown for one plan
// wherever it is already set. New annotations go into unhashedAnnotations.
type Moves struct {
	// Kinds holds each kind that has such an address, as group/name, or the name alone in the core group.
	Kinds       []string `json:"kinds"`
	SpecFields  []string `json:"spec_fields"`
	Annotations []string `json:"annotations"`
	// TypedSpecFields are the SpecFields as the kubernetes provider's typed resources spell them.
	TypedSpecFields []string `json:"typed_spec_fields"`
	// ControllersAnnotations are the Annotations that a controller may write itself, and that a typed resource then reads back.
	ControllersAnnotations []string `json:"controllers_annotations"`
	// AddressKeys are the query keys that ask for nothing but the address. A wait with any other follows every edit.
	AddressKeys []string `json:"address_keys"`
}

// movingAnnotations maps a controller's prefix to the annotations by which it chooses or replaces a balancer.
var movingAnnotations = map[string][]string{
	"kubernetes.io/ingress.": {"class", "global-static-ip-name", "regional-static-ip-name"},

	"service.beta.kubernetes.io/aws-load-balancer-": {
		"scheme", "internal", "type", "name", "subnets", "eip-allocations", "private-ipv4-addresses", "ipv6-addresses", "ip-address-type",
	},
	"alb.ingress.kubernetes.io/": {
		"scheme", "group.name", "load-balancer-name", "subnets", "ip-address-type", "customer-owned-ipv4-pool", "ipam-ipv4-pool-id",
		"enable-frontend-nlb", "frontend-nlb-scheme", "frontend-nlb-subnets", "frontend-nlb-eip-allocations",
	},

	"service.beta.kubernetes.io/azure-": {
		"load-balancer-internal", "load-balancer-internal-subnet", "load-balancer-ipv4", "load-balancer-ipv6", "load-balancer-resource-group",
		"pip-name", "pip-name-ipv6", "pip-prefix-id", "pip-prefix-id-ipv6", "pip-ip-tags", "additional-public-ips",
	},
	"appgw.ingress.kubernetes.io/": {"use-private-ip"},

	"networking.gke.io/": {"load-balancer-type", "load-balancer-subnet", "internal-load-balancer-subnet", "load-balancer-ip-addresses"},
	"cloud.google.com/":  {"load-balancer-type", "l4-rbs", "network-tier"},

	"metallb.io/":          {"address-pool", "loadBalancerIPs", "allow-shared-ip"},
	"metallb.universe.tf/": {"address-pool", "loadBalancerIPs", "allow-shared-ip"},
	"lbipam.cilium.io/":    {"ips", "sharing-key"},
	"io.cilium/lb-ipam-":   {"ips", "sharing-key"},
	"kube-vip.io/":         {"loadbalancerIPs"},

	"load-balancer.hetzner.cloud/": {
		"hostname", "location", "network-zone", "disable-public-network", "disable-private-ingress", "ipv6-disabled", "private-ipv4",
	},
	"service.beta.kubernetes.io/do-loadbalancer-": {"hostname", "network", "type"},
	"kubernetes.digitalocean.com/":                {"load-balancer-id"},

	"service.beta.kubernetes.io/oci-load-balancer-": {"internal", "subnet1", "subnet2"},
	"oci-network-load-balancer.oraclecloud.com/":    {"internal", "subnet"},
	"oci.oraclecloud.com/":                          {"load-balancer-type"},

	"service.beta.kubernetes.io/openstack-": {"internal-load-balancer"},
	"loadbalancer.openstack.org/":           {"class", "hostname", "floating-network-id", "floating-subnet", "floating-subnet-id", "subnet-id", "port-id"},
}

// unhashedAnnotations move an address too, but only the program knows them. An edit of one leaves the values known in
// the plan, and the check after the change then holds for the move.
var unhashedAnnotations = map[string][]string{
	"alb.networking.azure.io/alb-": {"id", "frontend", "name", "namespace"},
	"networking.gke.io/":           {"ip-collection-v6", "custom-forwarding-rule"},

	"lbipam.cilium.io/sharing-":  {"cross-namespace", "permit-different-pods"},
	"io.cilium/lb-ipam-sharing-": {"cross-namespace", "permit-different-pods"},
	"ingress.cilium.io/":         {"loadbalancer-mode", "loadbalancer-class", "service-type"},
	"kube-vip.io/":               {"forwardUPNP"},

	"load-balancer.hetzner.cloud/":                {"private-subnet-ip-range"},
	"service.beta.kubernetes.io/do-loadbalancer-": {"network-stack"},

	"oci-network-load-balancer.oraclecloud.com/": {"external-ip-only", "assigned-private-ipv4", "assigned-ipv6"},
	"oci.oraclecloud.com/":                       {"reserved-ips", "reserved-private-ips"},

	"loadbalancer.openstack.org/":    {"load-balancer-id", "proxy-protocol", "floating-subnet-tags", "network-id"},
	"octavia.ingress.kubernetes.io/": {"internal", "floatingip"},
}

// AllMovingAnnotations lists every annotation that is known to move an address, hashed or not.
func AllMovingAnnotations() []string {
	return append(spell(movingAnnotations), spell(unhashedAnnotations)...)
}

// KnownMoves returns the edits that are known to move an address.
func KnownMoves() Moves {
	return Moves{
		Kinds: []string{"Service", "networking.k8s.io/Ingress", kinds.GatewayGroup + "/Gateway"},
		SpecFields: []string{
			"type", "loadBalancerClass", "ingressClassName", "gatewayClassName", "ipFamilies", "ipFamilyPolicy", "loadBalancerIP", "addresses",
			"infrastructure",
		},
		Annotations:     spell(movingAnnotations),
		TypedSpecFields: []string{"type", "load_balancer_class", "ingress_class_name", "ip_families", "ip_family_policy", "load_balancer_ip"},
		ControllersAnnotations: []string{
			"kubernetes.digitalocean.com/load-balancer-id", "service.beta.kubernetes.io/do-loadbalancer-type", "kube-vip.io/loadbalancerIPs",
		},
		AddressKeys: []string{"kind", "api_version", "namespace", "name", "address", "min_addresses", "scope", "check_generation", "resolve", "resolver"},
	}
}

func spell(byPrefix map[string][]string) []string {
	var annotations []string
	for prefix, names := range byPrefix {
		for _, name := range names {
			annotations = append(annotations, prefix+name)
		}
	}
	slices.Sort(annotations)
	return annotations
}
