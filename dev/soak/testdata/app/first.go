//go:build first

package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
)

func addressWait() kube.Wait { return kube.Wait{} }

func order(props *kube.StatusProps, after ...cdktf.ITerraformDependable) { props.DependsOn = after }

func addManifestRollout(string) {}

func addRollout(...cdktf.ITerraformDependable) {}
