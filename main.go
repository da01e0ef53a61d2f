// The demo stack: a LoadBalancer Service whose address becomes a DNS record in the same apply.
//
// "make demo" deploys it to a local stack. To use your own cluster and a DNS server that takes RFC 2136 updates, set
// KUBE_CONFIG_PATH, the dns provider's DNS_UPDATE_* variables and any of the DEMO_* ones below, and run "cdktf deploy".
package main

import (
	"cmp"
	"os"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/kube"
)

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("demo"))

	cluster := kube.NewCluster(stack, "cluster", nil) // configured by KUBE_CONFIG_PATH
	annotations := map[string]string{}
	if scheme := os.Getenv("DEMO_SCHEME"); scheme != "" {
		annotations["service.beta.kubernetes.io/aws-load-balancer-scheme"] = scheme
	}
	lb := kube.NewLoadBalancer(stack, "lb", &kube.LoadBalancerProps{
		Cluster:     cluster,
		Name:        "web",
		Namespace:   os.Getenv("DEMO_NAMESPACE"),
		Annotations: annotations,
		Selector:    map[string]string{"app": "web"},
		Ports:       []kube.Port{{Port: 443}},
	})
	record := dns.NewRecord(stack, "www", &dns.RecordProps{
		Zone:   dns.RFC2136{Zone: cmp.Or(os.Getenv("DEMO_ZONE"), "example.com")},
		Name:   cmp.Or(os.Getenv("DEMO_NAME"), "www"),
		Target: lb,
	})

	// With an empty update block, the dns provider takes its server and key from DNS_UPDATE_*.
	stack.AddOverride(jsii.String("provider.dns.update"), []any{map[string]any{}})
	cdktf.NewTerraformOutput(stack, jsii.String("ip"), &cdktf.TerraformOutputConfig{Value: lb.Ip()})
	cdktf.NewTerraformOutput(stack, jsii.String("name"), &cdktf.TerraformOutputConfig{Value: record.Fqdn()})
	app.Synth()
}
