// A whole platform in one stack: credentials that are unknown at plan, a chart with a CRD, files, and a DNS record.
package main

import (
	"os"
	"time"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/kube"
)

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("platform"))
	stack.AddOverride(jsii.String("provider.dns.update"), []any{map[string]any{}})
	variable := func(name string) string {
		return *cdktf.NewTerraformVariable(stack, &name, &cdktf.TerraformVariableConfig{Type: jsii.String("string")}).StringValue()
	}
	made := cdktf.NewDataResource(stack, jsii.String("made"), &cdktf.DataConfig{Input: &map[string]any{"config": variable("config")}})
	cluster := kube.NewCluster(stack, "cluster", &kube.ClusterProps{ConfigPath: *made.GetStringAttribute(jsii.String("output.config"))})
	namespace, password := os.Getenv("NAMESPACE"), variable("password")

	chart := kube.NewRelease(stack, "web", &kube.ReleaseProps{
		Cluster: cluster, Namespace: namespace, Chart: "chart", Ready: true, Wait: kube.Wait{Timeout: 3 * time.Minute},
		Values:       "image: " + variable("image") + "\nannotations: {service.beta.kubernetes.io/aws-load-balancer-scheme: " + variable("scheme") + "}",
		SecretValues: map[string]string{"auth.password": password},
	})
	files := kube.NewRelease(stack, "files", &kube.ReleaseProps{
		Cluster: cluster, Namespace: namespace + "-files", Files: []string{"k8s"}, Ready: true, DependsOn: []cdktf.ITerraformDependable{chart},
		YAML: "{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "-files, labels: {team: shop}}}\n---\n" +
			"{apiVersion: v1, kind: Secret, metadata: {name: tls}, data: {empty: ''}, stringData: {tls.key: " + password + "}}",
		Options: map[string]kube.ObjectOptions{"Deployment": {NoWait: true}},
	})
	dns.NewRecord(stack, "www", &dns.RecordProps{
		Zone: dns.RFC2136{Zone: os.Getenv("ZONE")}, Name: "www", Target: chart.Object("Service", "web"), DependsOn: []cdktf.ITerraformDependable{files},
	})
	app.Synth()
}
