// A platform on EKS: the load balancer controller, an app, its DNS record, and a firewall rule for the Nodes.
package main

import (
	"cmp"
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
	stack := cdktf.NewTerraformStack(app, jsii.String("eks-platform"))
	name := os.Getenv("CLUSTER_NAME")

	// The cluster. The providers and the waits share one login, and no token reaches the state.
	eks := cdktf.NewTerraformDataSource(stack, jsii.String("eks"), &cdktf.TerraformResourceConfig{TerraformResourceType: jsii.String("aws_eks_cluster")})
	eks.AddOverride(jsii.String("name"), name)
	cluster := kube.NewCluster(stack, "cluster", &kube.ClusterProps{
		Host:                 *eks.GetStringAttribute(jsii.String("endpoint")),
		ClusterCACertificate: *cdktf.Fn_Base64decode(eks.GetStringAttribute(jsii.String("certificate_authority[0].data"))),
		Exec: &kube.Exec{
			APIVersion: "client.authentication.k8s.io/v1beta1",
			Command:    "aws",
			Args:       []string{"eks", "get-token", "--cluster-name", name, "--output", "json"},
		},
	})

	// The controller that makes load balancers. Its webhook refuses Services and Ingresses until its pods are ready.
	controller := kube.NewRelease(stack, "controller", &kube.ReleaseProps{
		Cluster:    cluster,
		Name:       "aws-load-balancer-controller",
		Namespace:  "kube-system",
		Repository: cmp.Or(os.Getenv("CHART_REPOSITORY"), "https://aws.github.io/eks-charts"),
		Chart:      "aws-load-balancer-controller",
		Version:    "3.5.0",
		Ready:      true,
		Values: map[string]any{
			"clusterName":    name,
			"region":         *cdktf.Token_AsString(cdktf.Fn_Element(cdktf.Fn_Split(jsii.String(":"), eks.GetStringAttribute(jsii.String("arn"))), jsii.Number(3)), nil),
			"vpcId":          *eks.GetStringAttribute(jsii.String("vpc_config[0].vpc_id")),
			"serviceAccount": map[string]any{"annotations": map[string]string{"eks.amazonaws.com/role-arn": os.Getenv("CONTROLLER_ROLE_ARN")}},
		},
	})

	// A destroy keeps the controller until the app's namespace has no load balancer, whoever made it.
	teardown := kube.NewTeardown(stack, "teardown", &kube.TeardownProps{
		Cluster:    cluster,
		After:      []cdktf.ITerraformDependable{controller},
		Namespaces: []string{"shop"},
	})

	// The app.
	shop := kube.NewManifest(stack, "shop", &kube.ManifestProps{
		Cluster:   cluster,
		YAML:      "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}",
		DependsOn: []cdktf.ITerraformDependable{teardown},
	})
	web := kube.NewRelease(stack, "web", &kube.ReleaseProps{
		Cluster:   cluster,
		Namespace: "shop",
		Chart:     "chart",
		Ready:     true,
		DependsOn: []cdktf.ITerraformDependable{shop},
		Values: map[string]any{
			"image":       cmp.Or(os.Getenv("IMAGE"), "nginx:1.29"),
			"annotations": map[string]string{"alb.ingress.kubernetes.io/scheme": "internet-facing", "alb.ingress.kubernetes.io/target-type": "ip"},
		},
	})

	// DNS, once the app is ready.
	www := dns.NewRecord(stack, "www", &dns.RecordProps{
		Zone:      dns.Route53{Zone: os.Getenv("ZONE"), ZoneID: os.Getenv("ZONE_ID")},
		Name:      "www",
		Type:      dns.Alias,
		Target:    web.Object("Ingress", "web"),
		DependsOn: []cdktf.ITerraformDependable{web},
	})

	// The firewall. A database in a peered VPC sees a pod's traffic come from its Node's private IP.
	nodes := kube.NewStatus(stack, "nodes", &kube.StatusProps{
		Cluster:  cluster,
		Kind:     "Node",
		Selector: "eks.amazonaws.com/nodegroup=" + os.Getenv("NODE_GROUP"),
		Wait:     kube.Wait{MinCount: 2, Scope: kube.ScopePrivate}, // 2 is the group's minimum size.
	})
	group := firewall.NewAllow(stack, "database", &firewall.AllowProps{
		On:   firewall.AWSNewSecurityGroup{VPC: os.Getenv("DATABASE_VPC_ID"), Port: 5432},
		From: nodes,
	})

	cdktf.NewTerraformOutput(stack, jsii.String("url"), &cdktf.TerraformOutputConfig{Value: "http://" + *www.Fqdn()})
	cdktf.NewTerraformOutput(stack, jsii.String("database_group_id"), &cdktf.TerraformOutputConfig{Value: group.ID()})
	app.Synth()
}
