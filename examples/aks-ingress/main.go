// An Ingress on AKS: its IP goes into Azure DNS and a PostgreSQL firewall rule.
package main

import (
	"os"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/firewall"
	"github.com/kubestatus/kubestatus/constructs/kube"
)

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("aks-ingress"))
	cluster := kube.NewCluster(stack, "cluster", nil)
	stack.AddOverride(jsii.String("provider.azurerm.features"), []any{map[string]any{}})

	web := kube.NewIngress(stack, "web", &kube.IngressProps{
		Cluster:        cluster,
		Name:           "web",
		Namespace:      os.Getenv("NAMESPACE"),
		Class:          "webapprouting.kubernetes.azure.com",
		DefaultBackend: &kube.Backend{Service: "web", Port: 80},
	})
	dns.NewRecord(stack, "www", &dns.RecordProps{
		Zone:   dns.AzureDNS{Zone: os.Getenv("ZONE"), ResourceGroup: os.Getenv("RESOURCE_GROUP")},
		Name:   "www",
		Target: web,
	})
	firewall.NewAllow(stack, "db", &firewall.AllowProps{
		On:   firewall.AzurePostgreSQL{ServerID: os.Getenv("POSTGRES_ID"), Name: "web"},
		From: web,
	})
	app.Synth()
}
