// A platform on GKE: an ingress controller, an app, its DNS record, and a firewall rule for the Nodes.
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
	stack := cdktf.NewTerraformStack(app, jsii.String("gke-platform"))
	host := "www." + os.Getenv("ZONE")

	// The cluster. The providers and the waits share one login, and no token reaches the state.
	gke := cdktf.NewTerraformDataSource(stack, jsii.String("gke"), &cdktf.TerraformResourceConfig{TerraformResourceType: jsii.String("google_container_cluster")})
	gke.AddOverride(jsii.String("name"), os.Getenv("CLUSTER_NAME"))
	gke.AddOverride(jsii.String("location"), os.Getenv("LOCATION"))
	cluster := kube.NewCluster(stack, "cluster", &kube.ClusterProps{
		Host:                 "https://" + *gke.GetStringAttribute(jsii.String("endpoint")),
		ClusterCACertificate: *cdktf.Fn_Base64decode(gke.GetStringAttribute(jsii.String("master_auth[0].cluster_ca_certificate"))),
		Exec: &kube.Exec{
			APIVersion: "client.authentication.k8s.io/v1beta1",
			Command:    "gke-gcloud-auth-plugin",
			Args:       []string{"--use_application_default_credentials"}, // The google provider's own login.
		},
	})

	namespaces := kube.NewManifests(stack, "namespaces", &kube.ManifestsProps{Cluster: cluster, YAML: `
{apiVersion: v1, kind: Namespace, metadata: {name: edge}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`})

	// The ingress controller. Its destroy ends only when its load balancer is gone.
	traefik := kube.NewRelease(stack, "traefik", &kube.ReleaseProps{
		Cluster:    cluster,
		Namespace:  "edge",
		Repository: cmp.Or(os.Getenv("CHART_REPOSITORY"), "https://traefik.github.io/charts"),
		Chart:      "traefik",
		Version:    "41.3.0",
		Ready:      true,
		DependsOn:  []cdktf.ITerraformDependable{namespaces},
		Values:     "service: {annotations: {cloud.google.com/l4-rbs: enabled}}",
	})

	// The app.
	web := kube.NewRelease(stack, "web", &kube.ReleaseProps{
		Cluster:   cluster,
		Namespace: "shop",
		Chart:     "chart",
		Ready:     true,
		DependsOn: []cdktf.ITerraformDependable{traefik},
		Values:    map[string]string{"image": cmp.Or(os.Getenv("IMAGE"), "nginx:1.29"), "host": host},
	})

	// DNS, once the app is ready.
	dns.NewRecord(stack, "www", &dns.RecordProps{
		Zone:      dns.GoogleCloudDNS{Zone: os.Getenv("ZONE"), ManagedZone: os.Getenv("MANAGED_ZONE")},
		Name:      host,
		Type:      dns.A,
		Target:    traefik.Object("Service", "traefik"),
		DependsOn: []cdktf.ITerraformDependable{web},
	})

	// The firewall. A database with a public address sees a pod's traffic come from its Node's public IP.
	nodes := kube.NewStatus(stack, "nodes", &kube.StatusProps{
		Cluster:  cluster,
		Kind:     "Node",
		Selector: "cloud.google.com/gke-nodepool=" + os.Getenv("NODE_POOL"),
		Wait:     kube.Wait{MinCount: 2, Scope: kube.ScopePublic}, // 2 is the pool's minimum size.
	})
	firewall.NewAllow(stack, "database", &firewall.AllowProps{
		On:   firewall.GoogleFirewall{Name: "shop-database", Network: os.Getenv("DATABASE_NETWORK"), Port: 5432, TargetTags: []string{"database"}},
		From: nodes,
	})

	cdktf.NewTerraformOutput(stack, jsii.String("url"), &cdktf.TerraformOutputConfig{Value: "http://" + host})
	app.Synth()
}
