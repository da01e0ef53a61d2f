// A user's own module: a network stack, which also uses a binding from "cdktf get", feeds a DNS stack.
package main

import (
	"os"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"example.com/user/generated/hashicorp/external/dataexternal"
	"example.com/user/generated/hashicorp/external/provider"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/kube"
)

func main() {
	defer jsii.Close()
	app, zone := cdktf.NewApp(nil), os.Getenv("ZONE")

	network := cdktf.NewTerraformStack(app, jsii.String("network"))
	lb := kube.NewLoadBalancer(network, "lb", &kube.LoadBalancerProps{
		Cluster: kube.NewCluster(network, "cluster", nil), Name: "web", Namespace: os.Getenv("NAMESPACE"), Ports: []kube.Port{{Port: 443}},
	})
	provider.NewExternalProvider(network, jsii.String("external"), &provider.ExternalProviderConfig{})
	echo := dataexternal.NewDataExternal(network, jsii.String("echo"), &dataexternal.DataExternalConfig{
		Program: jsii.Strings("cat"), Query: &map[string]*string{"ip": lb.Ip()},
	})
	cdktf.NewTerraformOutput(network, jsii.String("echoed"), &cdktf.TerraformOutputConfig{Value: echo.Result().Lookup(jsii.String("ip"))})

	names := cdktf.NewTerraformStack(app, jsii.String("names"))
	names.AddOverride(jsii.String("provider.dns.update"), []any{map[string]any{}})
	dns.NewRecord(names, "www", &dns.RecordProps{Zone: dns.RFC2136{Zone: zone}, Name: "www", Target: lb})
	app.Synth()
}
