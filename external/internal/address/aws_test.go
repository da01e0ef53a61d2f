package address

import (
	"strings"
	"testing"
)

var awsNames = map[string]awsBalancer{
	"k8s-My-App-0123-0abc.elb.eu-west-1.amazonaws.com":                {"k8s-My-App-0123", "network", "eu-west-1", false},
	"dualstack.internal-k8s-a-b-111.us-gov-west-1.elb.amazonaws.com":  {"k8s-a-b", "application", "us-gov-west-1", true},
	"a01-0abc.elb.cn-north-1.amazonaws.com.cn":                        {"a01", "network", "cn-north-1", false},
	"web-1.US-EAST-1.ELB.AMAZONAWS.COM":                               {"web", "application", "us-east-1", false},
	"web-1.us-east-1.elb.amazonaws.com.example.com":                   {},
	"web.us-east-1.elb.amazonaws.com":                                 {},
	"internal-1.example.com":                                          {},
	"ec2-192-0-2-1.eu-west-1.compute.amazonaws.com":                   {},
	"eu-west-1a.k8s-web-0123-0abc.elb.eu-west-1.amazonaws.com.evil.a": {},
}

func TestParseAWS(t *testing.T) {
	for hostname, want := range awsNames {
		if got := parseAWS(hostname); got != want {
			t.Errorf("%s: got %+v", hostname, got)
		}
	}
}

func FuzzParseAWS(f *testing.F) {
	for hostname := range awsNames {
		f.Add(hostname)
	}
	f.Fuzz(func(t *testing.T, hostname string) {
		got := parseAWS(hostname)
		if isAWS(hostname) && (got.kind == "" || !strings.Contains(hostname, got.name+"-") || !strings.Contains(strings.ToLower(hostname), got.region)) {
			t.Errorf("%q: got %+v", hostname, got)
		}
	})
}
