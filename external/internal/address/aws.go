package address

import (
	"regexp"
	"strings"
	"sync"
)

// awsBalancer is what an AWS load balancer's host name tells of it.
type awsBalancer struct {
	name, kind, region string
	internal           bool
}

// awsHostname is NAME-ID.elb.REGION.amazonaws.com (network) or NAME-ID.REGION.elb.amazonaws.com (application or classic).
var awsHostname = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:dualstack\.)?(internal-)?([^.]+)-[^.-]+\.(?:elb\.([^.]*-[^.]*)|([^.]*-[^.]*)\.elb)\.amazonaws\.com(?:\.cn)?$`)
})

// parseAWS returns the zero value for any other host name.
func parseAWS(hostname string) awsBalancer {
	found := awsHostname().FindStringSubmatch(hostname)
	if found == nil {
		return awsBalancer{}
	}
	balancer := awsBalancer{name: found[2], kind: "application", region: strings.ToLower(found[3] + found[4]), internal: found[1] != ""}
	if found[3] != "" {
		balancer.kind = "network"
	}
	return balancer
}

func isAWS(hostname string) bool { return parseAWS(hostname).name != "" }

// IsAWSNetworkBalancer reports whether the host name is an NLB's.
func IsAWSNetworkBalancer(hostname string) bool { return parseAWS(hostname).kind == "network" }
