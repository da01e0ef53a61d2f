// A user's app, with each construct that the first releases lacked.
package main

import (
	"os"
	"time"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/firewall"
	"github.com/kubestatus/kubestatus/constructs/kube"
)

func objects(name string) string {
	return `{apiVersion: v1, kind: Service, metadata: {name: ` + name + `}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: ` + name + `}, stringData: {password: made-up-word}}`
}

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("upgrade"))
	stack.AddOverride(jsii.String("provider.dns.update"), []any{map[string]any{}})
	cluster, namespace := kube.NewCluster(stack, "cluster", nil), os.Getenv("NAMESPACE")

	done := kube.NewOnce(stack, "done", &kube.OnceProps{
		Cluster: cluster, Kind: "Service", Namespace: namespace, Name: "done", Wait: kube.Wait{Timeout: 5 * time.Second, Triggers: 1},
	})
	chart := kube.NewRelease(stack, "web", &kube.ReleaseProps{
		Cluster: cluster, Namespace: namespace, Chart: os.Getenv("CHART"), Ready: true, Options: map[string]kube.ObjectOptions{"Deployment": {NoWait: true}},
		Values: "{scheme: internal, image: 'web:1', annotations: {metallb.io/address-pool: a}}", SecretValues: map[string]string{"a": "made-up-word"},
	})
	files := kube.NewRelease(stack, "files", &kube.ReleaseProps{Cluster: cluster, Namespace: namespace, YAML: objects("files"), Ready: true})
	shop := kube.NewManifests(stack, "shop", &kube.ManifestsProps{
		Cluster: cluster, Namespace: namespace, YAML: objects("shop"), Ready: true, DependsOn: []cdktf.ITerraformDependable{done},
	})
	secret := kube.NewSecret(stack, "token", &kube.SecretProps{Cluster: cluster, Namespace: namespace, Name: "token", Data: map[string]string{"a": "made-up-word"}})
	token := kube.NewStatus(stack, "read", &kube.StatusProps{
		Cluster: cluster, Kind: "Secret", Namespace: namespace, Name: "token", After: []cdktf.ITerraformDependable{secret, shop},
	})
	ingress := kube.NewIngress(stack, "ingress", &kube.IngressProps{
		Cluster: cluster, Namespace: namespace, Name: "web", Rules: []kube.Rule{{Backend: kube.Backend{Service: "web", Port: 443}}},
	})
	gateway := kube.NewGateway(stack, "gateway", &kube.GatewayProps{Cluster: cluster, Namespace: namespace, Name: "web", Class: "a", Listeners: []kube.Listener{{Port: 80}}})
	dns.NewRecord(stack, "www", &dns.RecordProps{Zone: dns.RFC2136{Zone: os.Getenv("ZONE")}, Name: "www", Target: chart.Object("Service", "web")})
	sources := firewall.NewSources(stack, "sources", &firewall.SourcesProps{From: ingress})

	rule := cdktf.NewTerraformResource(stack, jsii.String("rule"), &cdktf.TerraformResourceConfig{TerraformResourceType: jsii.String("terraform_data")})
	rule.AddOverride(jsii.String("triggers_replace"), []any{
		files.Object("Service", "files").Ip(), shop.Object("Service", "shop").Ip(), token.SecretField("data.a"), gateway.Ip(), sources.CIDRs(),
	})
	app.Synth()
}
