// An ALB Ingress on EKS: its host name goes into a Route 53 alias.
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
	stack := cdktf.NewTerraformStack(app, jsii.String("eks-alb"))
	cluster := kube.NewCluster(stack, "cluster", nil)

	web := kube.NewIngress(stack, "web", &kube.IngressProps{
		Cluster:        cluster,
		Name:           "web",
		Namespace:      os.Getenv("NAMESPACE"),
		Class:          "alb",
		Annotations:    map[string]string{"alb.ingress.kubernetes.io/scheme": "internet-facing"},
		DefaultBackend: &kube.Backend{Service: "web", Port: 80},
	})
	dns.NewRecord(stack, "apex", &dns.RecordProps{
		Zone:   dns.Route53{Zone: os.Getenv("ZONE"), ZoneID: os.Getenv("ZONE_ID")},
		Name:   "@",
		Type:   dns.Alias,
		Target: web,
	})
	app.Synth()
}
