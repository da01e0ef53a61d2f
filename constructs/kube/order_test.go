package kube_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/synthtest"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func newData(stack cdktf.TerraformStack, id string, dependsOn ...cdktf.ITerraformDependable) cdktf.TerraformResource {
	return cdktf.NewTerraformResource(stack, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: new("terraform_data"), DependsOn: &dependsOn})
}

func TestObjectsFollowTheirNamespace(t *testing.T) {
	stack := synthtest.NewStack()
	cluster, name := kube.NewCluster(stack, "cluster", nil), cdktf.NewTerraformVariable(stack, new("name"), &cdktf.TerraformVariableConfig{})
	for id, namespace := range map[string]string{"literal": "shop", "token": *name.StringValue(), "neither": "other"} {
		kube.NewManifest(stack, id, &kube.ManifestProps{Cluster: cluster, YAML: serviceYAML, Namespace: namespace, DependsOn: []cdktf.ITerraformDependable{newData(stack, id+"-data")}})
	}
	for id, namespace := range map[string]string{"shop": "shop", "named": *name.StringValue()} {
		kube.NewManifest(stack, id, &kube.ManifestProps{Cluster: cluster, YAML: "{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}"})
	}
	labtest.Equal(t, "depends_on", synthtest.JSON(stack).Get("resource.kubernetes_manifest.[literal,token,neither,shop].#.depends_on|@ugly").Raw,
		`[["kubernetes_manifest.shop","terraform_data.literal-data"],["kubernetes_manifest.named","terraform_data.token-data"],["terraform_data.neither-data"]]`)
}

func TestAddDependencyOrdersWithoutDeferringThePeek(t *testing.T) {
	stack := synthtest.NewStack()
	web := newService(stack, kube.Wait{})
	web.Node().AddDependency(newData(stack, "controller"))
	kube.NewStatus(stack, "next", &kube.StatusProps{Cluster: kube.NewCluster(stack, "own", nil), Kind: "svc", Name: "next"}).Node().AddDependency(web)
	output := synthtest.JSON(stack)
	labtest.Contains(t, output.Get("resource.kubernetes_manifest.web.depends_on").Raw, `"terraform_data.controller"`)
	labtest.Contains(t, output.Get("module.next_wait_*.after").Raw, `"${module.web_wait_`)
	labtest.Equal(t, "what the modules depend on", output.Get("module.[web_wait_*.depends_on,next_wait_*.depends_on]").Raw, "[]")
}

func TestDependenciesAcrossStacksOrderTheStacks(t *testing.T) {
	first := synthtest.NewStack()
	web, data := newService(first, kube.Wait{NoProvisioner: true}), newData(first, "data")
	for id, add := range map[string]func(cdktf.TerraformStack, *kube.Cluster){
		"ours-on-ours": func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			kube.NewStatus(stack, "a", &kube.StatusProps{Cluster: cluster, Kind: "svc", Name: "a", DependsOn: []cdktf.ITerraformDependable{web}, After: []cdktf.ITerraformDependable{web}})
		},
		"ours-on-theirs": func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			kube.NewManifest(stack, "a", &kube.ManifestProps{Cluster: cluster, YAML: serviceYAML, DependsOn: []cdktf.ITerraformDependable{data}})
		},
		"added": func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			kube.NewManifest(stack, "a", &kube.ManifestProps{Cluster: cluster, YAML: serviceYAML}).Node().AddDependency(web)
		},
		"theirs-on-ours": func(stack cdktf.TerraformStack, _ *kube.Cluster) { newData(stack, "a", web) },
	} {
		stack := cdktf.NewTerraformStack(cdktf.App_Of(first), &id)
		add(stack, kube.NewCluster(stack, "cluster", nil))
		stack.PrepareStack()
		output := synthtest.JSON(stack)
		labtest.Equal(t, id+" follows the first stack", *stack.DependsOn(first), true)
		labtest.Lacks(t, output.Raw, ".outputs.", "web_", "terraform_data.data")
		if id == "theirs-on-ours" {
			labtest.Equal(t, "depends_on", labtest.Strings(output.Get("resource.terraform_data.a.depends_on")), []string{"data.terraform_remote_state.cross-stack-reference-input-test"})
		}
	}
}
