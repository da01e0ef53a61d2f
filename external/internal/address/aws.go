package address

import (
	"slices"
	"strings"
)

// awsBalancer is what an AWS load balancer's host name tells of it.
type awsBalancer struct {
	name, kind, region string
	internal           bool
}

// parseAWS reads NAME-ID.REGION.elb.amazonaws.com (application or classic) and NAME-ID.elb.REGION.amazonaws.com
// (network), with or without "dualstack.", "internal-" and China's ".cn".
func parseAWS(hostname string) (awsBalancer, bool) {
	labels := strings.Split(hostname, ".")
	if strings.EqualFold(labels[0], "dualstack") {
		labels = labels[1:]
	}
	if len(labels) < 5 {
		return awsBalancer{}, false
	}
	domain := strings.Split(strings.ToLower(strings.Join(labels[1:], ".")), ".")
	if !slices.Contains([]string{"amazonaws.com", "amazonaws.com.cn"}, strings.Join(domain[2:], ".")) {
		return awsBalancer{}, false
	}
	var balancer awsBalancer
	switch {
	case domain[0] == "elb":
		balancer.kind, balancer.region = "network", domain[1]
	case domain[1] == "elb":
		balancer.kind, balancer.region = "application", domain[0]
	}
	name := labels[0]
	const internal = "internal-"
	if len(name) > len(internal) && strings.EqualFold(name[:len(internal)], internal) {
		balancer.internal, name = true, name[len(internal):]
	}
	// The name may hold hyphens itself, so only the last segment is the ID.
	id := strings.LastIndexByte(name, '-')
	if id < 1 || id == len(name)-1 || !strings.Contains(balancer.region, "-") {
		return awsBalancer{}, false
	}
	balancer.name = name[:id]
	return balancer, true
}

func isAWS(hostname string) bool {
	_, ok := parseAWS(hostname)
	return ok
}

// IsAWSNetworkBalancer reports whether the host name is an NLB's.
func IsAWSNetworkBalancer(hostname string) bool {
	balancer, _ := parseAWS(hostname)
	return balancer.kind == "network"
}
