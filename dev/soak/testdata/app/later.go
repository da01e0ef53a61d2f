//go:build !first

package main

import (
	"os"
	"time"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
)

func addressWait() kube.Wait {
	moveTimeout, err := time.ParseDuration(os.Getenv("MOVE_TIMEOUT"))
	if err != nil {
		panic(err)
	}
	wait := kube.Wait{MoveTimeout: moveTimeout}
	if os.Getenv("TRIGGERS") == "true" {
		wait.Triggers = variable("scheme")
	}
	return wait
}

func order(props *kube.StatusProps, after ...cdktf.ITerraformDependable) { props.After = after }

func addManifestRollout(yaml string) {
	addDependents(kube.NewManifest(stack, "pods", &kube.ManifestProps{Cluster: cluster, Namespace: variable("namespace"), YAML: yaml, Wait: kube.Wait{Ready: true}}))
}

func addRollout(after ...cdktf.ITerraformDependable) {
	addDependents(kube.NewStatus(stack, "rollout", &kube.StatusProps{
		Cluster: cluster, Kind: "Deployment", Namespace: variable("namespace"), Name: "web", After: after, Wait: kube.Wait{Ready: true},
	}))
}

func addDependents(rollout cdktf.ITerraformDependable) {
	declare("terraform_data.announce", rollout).AddOverride(jsii.String("input"), variable("image"))
	secret := kube.NewStatus(stack, "secret", &kube.StatusProps{Cluster: cluster, Kind: "Secret", Namespace: variable("namespace"), Name: "web"})
	cdktf.NewTerraformOutput(stack, jsii.String("password"), &cdktf.TerraformOutputConfig{Value: secret.SecretField("data.password"), Sensitive: jsii.Bool(true)})
}
