package dns_test

import (
	"fmt"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/kube"
)

func ExampleNewRecord() {
	stack := cdktf.NewTerraformStack(cdktf.Testing_App(nil), jsii.String("web"))
	lb := kube.NewStatus(stack, "lb", &kube.StatusProps{Cluster: kube.NewCluster(stack, "cluster", nil), Kind: "Service", Name: "web"})

	record := dns.NewRecord(stack, "www", &dns.RecordProps{
		Zone:   dns.Route53{Zone: "example.com", ZoneID: "Z0123456789"},
		Name:   "www",
		Target: lb,
	})

	fmt.Println(*record.Resource().TerraformResourceType(), *record.Fqdn())
	// Output: aws_route53_record www.example.com
}
