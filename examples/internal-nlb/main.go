// An internal NLB Service on EKS: data "aws_lb" finds the balancer by its name.
package main

import (
	"os"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
)

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("internal-nlb"))
	cluster := kube.NewCluster(stack, "cluster", nil)

	api := kube.NewLoadBalancer(stack, "api", &kube.LoadBalancerProps{
		Cluster:     cluster,
		Name:        "api",
		Namespace:   os.Getenv("NAMESPACE"),
		Class:       "service.k8s.aws/nlb",
		Annotations: map[string]string{"service.beta.kubernetes.io/aws-load-balancer-scheme": "internal"},
		Selector:    map[string]string{"app": "api"},
		Ports:       []kube.Port{{Port: 443}},
	})

	// With a binding from "cdktf get", this is one call to dataawslb.NewDataAwsLb.
	stack.AddOverride(jsii.String("terraform.required_providers.aws"), map[string]string{"source": "hashicorp/aws", "version": ">= 5.0.0"})
	nlb := cdktf.NewTerraformDataSource(stack, jsii.String("nlb"), &cdktf.TerraformResourceConfig{TerraformResourceType: jsii.String("aws_lb")})
	nlb.AddOverride(jsii.String("name"), api.AwsLbName())
	cdktf.NewTerraformOutput(stack, jsii.String("arn"), &cdktf.TerraformOutputConfig{Value: nlb.GetStringAttribute(jsii.String("arn"))})
	app.Synth()
}
