// A user's whole app, which the upgrade test builds against the release and against the checkout.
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
	stack := cdktf.NewTerraformStack(app, jsii.String("upgrade"))
	image := cdktf.NewTerraformVariable(stack, jsii.String("image"), &cdktf.TerraformVariableConfig{Default: "web:1", Sensitive: jsii.Bool(true)})
	pods := func(more string) string {
		return `template: {metadata: {labels: {a: b}, annotations: {c: d}}, spec: {` + more + ` containers: [{name: a, image: ` + *image.StringValue() + `}]}}`
	}
	shop := kube.NewManifests(stack, "shop", &kube.ManifestsProps{Cluster: kube.NewCluster(stack, "cluster", nil), Namespace: os.Getenv("NAMESPACE"), Ready: true, YAML: `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1, selector: {matchLabels: {a: b}}, ` + pods("serviceAccountName: web,") + `}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: {selector: {matchLabels: {a: b}}, ` + pods("") + `}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {ttlSecondsAfterFinished: 600, template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: web}, spec: {podSelector: {}}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: web}, spec: {size: 1}}`})
	var uids []*string
	for _, kind := range []string{"Deployment", "DaemonSet", "Job", "Widget"} {
		uids = append(uids, shop.Object(kind, "web").Field("metadata.uid"))
	}
	rule := cdktf.NewTerraformResource(stack, jsii.String("rule"), &cdktf.TerraformResourceConfig{TerraformResourceType: jsii.String("terraform_data")})
	rule.AddOverride(jsii.String("triggers_replace"), uids)
	app.Synth()
}
