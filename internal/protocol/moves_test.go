package protocol

import (
	"regexp"
	"slices"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestWhichAnnotationsMoveAnAddress(t *testing.T) {
	const beta = "service.beta.kubernetes.io/"
	for name, moves := range map[string]bool{
		beta + "linode-loadbalancer-hostname-only-ingress":               true,
		beta + "linode-loadbalancer-backend-subnet-id":                   false,
		beta + "alibaba-cloud-loadbalancer-address-type":                 true,
		beta + "alicloud-loadbalancer-address-type":                      true,
		beta + "alibaba-cloud-loadbalancer-bandwidth":                    false,
		beta + "scw-loadbalancer-use-hostname":                           true,
		beta + "scw-loadbalancer-proxy-protocol-v2":                      false,
		beta + "vultr-loadbalancer-label":                                true,
		beta + "vultr-loadbalancer-ssl-last-updated":                     false,
		"kubernetes.civo.com/loadbalancer-enable-proxy-protocol":         true,
		"kubernetes.io/elb.eip-id":                                       true,
		"kubernetes.io/elb.mark":                                         false,
		"service.kubernetes.io/ibm-load-balancer-cloud-provider-ip-type": true,
		"service.kubernetes.io/tke-existed-lbid":                         true,
		"service.kubernetes.io/loadbalance-id":                           false,
	} {
		if slices.Contains(MovingAnnotations(), name) != moves {
			t.Errorf("whether %s moves an address is not %t", name, moves)
		}
	}
}

// The module joins the names into a regular expression, in which it escapes only the dots.
func TestMovingAnnotationsAreWellFormed(t *testing.T) {
	form, names := regexp.MustCompile(`^[a-z0-9.-]+/\w([\w.-]{0,61}\w)?$`), slices.Sorted(slices.Values(MovingAnnotations()))
	for i, name := range names {
		if !form.MatchString(name) || i > 0 && name == names[i-1] {
			t.Errorf("%q is malformed, or is listed twice", name)
		}
	}
	labtest.Equal(t, "whether a controller may write its id", slices.Contains(ControllersAnnotations(), "kubernetes.io/elb.id") && slices.Contains(names, "kubernetes.io/elb.id"), true)
}
