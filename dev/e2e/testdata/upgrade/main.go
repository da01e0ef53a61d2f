// A user's app, which the upgrade test builds against the release and against the checkout.
package main

import (
	"encoding/json"
	"os"
	"time"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
)

const deployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: web, image: web, resources: {limits: {cpu: 0.5}}, livenessProbe: {httpGet: {port: 80}}}
      volumes:
        - {name: settings, configMap: {name: settings}}
`

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("upgrade"))
	cluster, namespace := kube.NewCluster(stack, "cluster", nil), os.Getenv("NAMESPACE")
	scheme := cdktf.NewTerraformVariable(stack, jsii.String("scheme"), &cdktf.TerraformVariableConfig{Default: "internet-facing"})
	web := kube.NewLoadBalancer(stack, "web", &kube.LoadBalancerProps{
		Cluster: cluster, Name: "web", Namespace: namespace, Ports: []kube.Port{{Port: 80}, {Port: 443}},
		Annotations: map[string]string{"service.beta.kubernetes.io/aws-load-balancer-scheme": *scheme.StringValue()},
	})
	settings := kube.NewManifest(stack, "settings", &kube.ManifestProps{
		Cluster: cluster, Namespace: namespace, YAML: "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}",
		Wait: kube.Wait{NoProvisioner: true, Settle: time.Millisecond},
	})
	named := kube.NewStatus(stack, "named", &kube.StatusProps{
		Cluster: cluster, Kind: "svc", Namespace: namespace, Name: "web", Wait: kube.Wait{Timeout: time.Minute},
		DependsOn: []cdktf.ITerraformDependable{web, settings},
	})
	// The constructs now complete these manifests, and their waits follow every change of the object.
	local := kube.NewLoadBalancer(stack, "local", &kube.LoadBalancerProps{
		Cluster: cluster, Name: "local", Namespace: namespace, Ports: []kube.Port{{Port: 80}},
	})
	local.Resource().AddOverride(jsii.String("manifest.spec.externalTrafficPolicy"), "Local")
	local.Resource().AddOverride(jsii.String("manifest.metadata.labels"), &map[string]any{"internal": cdktf.Token_AsAny("${1 > 2}"), "none": nil})
	values := []*string{web.Ip(), settings.Field("data.a"), named.Ip(), local.Field("spec.healthCheckNodePort"), local.Resource().GetStringAttribute(jsii.String("object.spec.ports[0].nodePort"))}
	password := cdktf.NewTerraformVariable(stack, jsii.String("password"), &cdktf.TerraformVariableConfig{Default: "made-up-word", Sensitive: jsii.Bool(true)})
	for id, props := range map[string]*kube.ManifestProps{
		"internal": {YAML: "{apiVersion: v1, kind: Service, metadata: {name: internal}, spec: {ports: [{port: 80}]}}"},
		"secret":   {YAML: "{apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {a: '${b}', password: " + *password.StringValue() + "}}"},
		"pods":     {YAML: deployment, ComputedFields: []string{`spec.template.spec.containers[0].resources.limits`}},
	} {
		props.Cluster, props.Namespace = cluster, namespace
		// The upgrade's own apply renames each, in one of the two ways. Not every release has MovedFrom.
		suffix := os.Getenv("SUFFIX")
		if suffix != "" && id != "internal" {
			_ = json.Unmarshal([]byte(`{"MovedFrom": "`+id+`"}`), props)
		}
		object := kube.NewManifest(stack, id+suffix, props)
		if suffix != "" && id == "internal" {
			object.Resource().MoveFromId(jsii.String("kubernetes_manifest.internal"))
		}
		values = append(values, object.Field("metadata.uid"))
	}
	rule := cdktf.NewTerraformResource(stack, jsii.String("rule"), &cdktf.TerraformResourceConfig{TerraformResourceType: jsii.String("terraform_data")})
	rule.AddOverride(jsii.String("triggers_replace"), cdktf.Fn_Sort(&values))
	cdktf.NewTerraformOutput(stack, jsii.String("ip"), &cdktf.TerraformOutputConfig{Value: web.Ip()})
	app.Synth()
}
