// A dual-stack Gateway: its addresses go into an A and an AAAA record.
package main

import (
	"os"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/kube"
)

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("dual-stack-gateway"))
	cluster := kube.NewCluster(stack, "cluster", nil)
	stack.AddOverride(jsii.String("provider.dns.update"), []any{map[string]any{}}) // configured by DNS_UPDATE_*

	web := kube.NewGateway(stack, "web", &kube.GatewayProps{
		Cluster:   cluster,
		Name:      "web",
		Namespace: os.Getenv("NAMESPACE"),
		Class:     os.Getenv("GATEWAY_CLASS"),
		Listeners: []kube.Listener{{Port: 80}},
	})
	zone := dns.RFC2136{Zone: os.Getenv("ZONE")}
	dns.NewRecord(stack, "www", &dns.RecordProps{Zone: zone, Name: "www", Target: web})
	dns.NewRecord(stack, "www6", &dns.RecordProps{Zone: zone, Name: "www", Target: web, Type: dns.AAAA})
	app.Synth()
}
