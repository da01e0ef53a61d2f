// A GKE ServiceAttachment: its URL, and an annotation that GKE writes on its Service, become outputs.
package main

import (
	"os"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
)

const attachmentYAML = `
apiVersion: networking.gke.io/v1
kind: ServiceAttachment
metadata:
  name: api
spec:
  connectionPreference: ACCEPT_AUTOMATIC
  natSubnets: [psc]
  resourceRef: {kind: Service, name: api}
`

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("gke-service-attachment"))
	cluster := kube.NewCluster(stack, "cluster", nil)

	api := kube.NewLoadBalancer(stack, "api", &kube.LoadBalancerProps{
		Cluster:     cluster,
		Name:        "api",
		Namespace:   os.Getenv("NAMESPACE"),
		Annotations: map[string]string{"networking.gke.io/load-balancer-type": "Internal"},
		Selector:    map[string]string{"app": "api"},
		Ports:       []kube.Port{{Port: 443}},
	})
	cdktf.NewTerraformOutput(stack, jsii.String("forwarding_rule"), &cdktf.TerraformOutputConfig{
		Value: api.Annotation("service.kubernetes.io/tcp-forwarding-rule"),
	})

	if os.Getenv("PUBLISH") != "false" {
		const url = "status.serviceAttachmentURL"
		attachment := kube.NewManifest(stack, "attachment", &kube.ManifestProps{
			Cluster:   cluster,
			YAML:      attachmentYAML,
			Namespace: os.Getenv("NAMESPACE"),
			Wait:      kube.Wait{Fields: []kube.Field{{Path: url, Match: "^https://.+/serviceAttachments/.+"}}},
			DependsOn: []cdktf.ITerraformDependable{api},
		})
		cdktf.NewTerraformOutput(stack, jsii.String("url"), &cdktf.TerraformOutputConfig{Value: attachment.Field(url)})
	}
	app.Synth()
}
