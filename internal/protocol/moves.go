package protocol

import "slices"

// MovingSpecFields are the members of a balancer's spec that can move its address.
var MovingSpecFields = []string{
	"type", "loadBalancerClass", "ingressClassName", "gatewayClassName", "ipFamilies", "ipFamilyPolicy", "loadBalancerIP", "addresses", "infrastructure",
}

// ControllersAnnotations are the moving annotations that a controller may write itself.
var ControllersAnnotations = []string{
	"kubernetes.digitalocean.com/load-balancer-id", "service.beta.kubernetes.io/do-loadbalancer-type", "kube-vip.io/loadbalancerIPs",
	"loadbalancer.openstack.org/load-balancer-id",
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
	"alb.networking.azure.io/alb-": {"id", "frontend", "name", "namespace"},

	"networking.gke.io/": {
		"load-balancer-type", "load-balancer-subnet", "internal-load-balancer-subnet", "load-balancer-ip-addresses", "ip-collection-v6", "custom-forwarding-rule",
	},
	"cloud.google.com/": {"load-balancer-type", "l4-rbs", "network-tier"},

	"metallb.io/":          {"address-pool", "loadBalancerIPs", "allow-shared-ip"},
	"metallb.universe.tf/": {"address-pool", "loadBalancerIPs", "allow-shared-ip"},
	"lbipam.cilium.io/":    {"ips", "sharing-key", "sharing-cross-namespace", "sharing-permit-different-pods"},
	"io.cilium/lb-ipam-":   {"ips", "sharing-key", "sharing-cross-namespace", "sharing-permit-different-pods"},
	"ingress.cilium.io/":   {"loadbalancer-mode", "loadbalancer-class", "service-type"},
	"kube-vip.io/":         {"loadbalancerIPs", "forwardUPNP"},

	"load-balancer.hetzner.cloud/": {
		"hostname", "location", "network-zone", "disable-public-network", "disable-private-ingress", "ipv6-disabled", "private-ipv4", "private-subnet-ip-range",
	},
	"service.beta.kubernetes.io/do-loadbalancer-": {"hostname", "network", "network-stack", "type"},
	"kubernetes.digitalocean.com/":                {"load-balancer-id"},

	"service.beta.kubernetes.io/oci-load-balancer-": {"internal", "subnet1", "subnet2"},
	"oci-network-load-balancer.oraclecloud.com/":    {"internal", "subnet", "external-ip-only", "assigned-private-ipv4", "assigned-ipv6"},
	"oci.oraclecloud.com/":                          {"load-balancer-type", "reserved-ips", "reserved-private-ips"},

	"service.beta.kubernetes.io/openstack-": {"internal-load-balancer"},
	"loadbalancer.openstack.org/": {
		"class", "hostname", "floating-network-id", "floating-subnet", "floating-subnet-id", "floating-subnet-tags", "subnet-id", "network-id", "port-id",
		"load-balancer-id", "proxy-protocol",
	},
	"octavia.ingress.kubernetes.io/": {"internal", "floatingip"},
}

// MovingAnnotations lists the annotations that are known to move an address.
func MovingAnnotations() []string {
	var annotations []string
	for prefix, names := range movingAnnotations {
		for _, name := range names {
			annotations = append(annotations, prefix+name)
		}
	}
	slices.Sort(annotations)
	return annotations
}
