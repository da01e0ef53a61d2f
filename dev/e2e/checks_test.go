package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const thirdIP = "192.0.2.30"

func rollOut(p *labtest.Project) error {
	path := lab.Deployment.Collection(p.Name) + "/web"
	deployment, err := p.Lab.Call(http.MethodGet, path, nil)
	if err == nil {
		_, err = p.Lab.Call(http.MethodPatch, path+"/status", fmt.Sprintf(
			`{"status": {"observedGeneration": %s, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}}`, deployment.Get("metadata.generation")))
	}
	return err
}

func rollOutEachDeployment(p *labtest.Project) (stop func()) {
	return p.Lab.Control(p.Name, 0, []lab.Kind{lab.Deployment}, func(lab.Kind, gjson.Result) error { return rollOut(p) })
}

func attributeOf(p *labtest.Project, resource, path string) string {
	return p.State().Get(fmt.Sprintf(`resources.#(name==%q).instances.0.attributes.%s`, resource, path)).String()
}

func TestCheckAfterAHelmUpgrade(t *testing.T) {
	waitCase{helm: true}.run(t, func(t *testing.T, p *labtest.Project) {
		addresses := make(chan string, 2)
		addresses <- firstIP
		addresses <- thirdIP
		t.Cleanup(p.Lab.Control(p.Name, 0, []lab.Kind{lab.Service}, func(kind lab.Kind, _ gjson.Result) error { return p.Lab.Assign(kind, p.Name, "web", <-addresses) }))
		t.Cleanup(rollOutEachDeployment(p))
		p.Apply()

		p.Set("chart", "2")
		onceWatched(t, p, lab.Deployment, func() error { return rollOut(p) })
		labtest.Equal(t, "a harmless upgrade", p.ApplyChanges().WithoutChecks(), labtest.Changes{"helm_release.chart": "update", "terraform_data.announce": "update"})
		labtest.Equal(t, "the generation that it waited for", p.Object(lab.Deployment, "web").Get().Get("status.observedGeneration").Int(), 2)

		printed := withEnv(p, "KUBESTATUS_TIMEOUT=0").Fails("apply", "-auto-approve", "-var=chart=broken")
		labtest.Contains(t, printed, "web has no status for generation 3")
		labtest.Lacks(t, printed, "protocol", "baseline", "promise")
		labtest.Equal(t, "what depends on the rollout", attributeOf(p, "announce", "output.value"), "2")
		p.Set("chart", "broken")
		labtest.Must(t, rollOut(p))

		rule := attributeOf(p, "rule", "id")
		p.Set("scheme", "internal")
		movesOnceWatched(t, p, secondIP)
		labtest.Contains(t, p.Fails("apply", "-auto-approve"), fmt.Sprintf("Its IPs changed from [%q] to [%q].", firstIP, secondIP), "Apply again", "put it in triggers")
		labtest.Equal(t, "the rule after a move", attributeOf(p, "rule", "id"), rule)

		labtest.Contains(t, p.Fails("apply", "-auto-approve", "-replace=helm_release.chart"), fmt.Sprintf("from [%q] to [%q].", secondIP, thirdIP))
		p.Apply()
		labtest.Equal(t, "ip", p.Output("ip").Str, thirdIP)
	}, moduleOnTerraform, constructsOnTofu)
}

func TestTriggersHoldThoughTheObjectIsNotEditedAndAnApplyFailed(t *testing.T) {
	waitCase{}.run(t, func(t *testing.T, p *labtest.Project) {
		// Terraform passes create_before_destroy on to all that the rule depends on, so a failure leaves the old gate.
		p.Write("shared_override.tf", `
resource "terraform_data" "rule" {
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "chart" {
  triggers_replace = var.scheme
  provisioner "local-exec" { command = "test ! -e broken" }
}`)
		p.Service("web", firstIP)
		p.Apply()
		labtest.Equal(t, "a new chart", p.Plan("-var=chart=2").WithoutChecks(), labtest.Changes{"terraform_data.chart": "update"})

		p.Set("scheme", "internal")
		p.Write("broken", "")
		p.Fails("apply", "-auto-approve")
		labtest.Must(t, os.Remove(filepath.Join(p.Dir, "broken")))
		movesOnceWatched(t, p, thirdIP)
		labtest.Contains(t, p.Apply(), "still has its address from before the edit")
		labtest.Equal(t, "ip", p.Output("ip").Str, thirdIP)
	}, constructsOnTerraform)
}

func TestHoldCoversAnEditBeforeThePlanAndAnAddressAfterIt(t *testing.T) {
	waitCase{managed: true, moveTimeout: 5 * time.Minute}.run(t, func(t *testing.T, p *labtest.Project) {
		p.Balance(lab.Outcome{Addresses: []string{firstIP}})
		p.Apply()
		nextSecond()
		service := p.Object(lab.Service, "web")
		p.Set("scheme", "internal")
		p.Apply("-target=kubernetes_manifest.web")
		movesOnceWatched(t, p, secondIP)
		p.Apply()
		labtest.Equal(t, "ip", p.Output("ip").Str, secondIP)

		service.SetStatus(`{"loadBalancer": {"ingress": null}}`)
		p.Set("scheme", "internet-facing")
		p.Terraform("plan", "-out=plan")
		service.Assign(secondIP)
		nextSecond()
		movesOnceWatched(t, p, firstIP)
		p.Apply("plan")
		labtest.Equal(t, "ip, when the old one came back after the plan", p.Output("ip").Str, firstIP)
	}, moduleOnTofu)
}

func TestFinalVerdictFailsThePlanUnlessAChangeMayMendIt(t *testing.T) {
	waitCase{selector: "app=web"}.run(t, func(t *testing.T, p *labtest.Project) {
		const labels = `{"metadata": {"labels": {"app": "web"}}}`
		p.Service("web", firstIP).Patch(labels)
		p.Apply()
		twin := p.Service("twin", secondIP).Patch(labels)
		printed := p.Fails("apply", "-auto-approve")
		labtest.Contains(t, printed, "is not one object but several: twin, web", "-target")
		labtest.Lacks(t, printed, "Destroying")
		p.Terraform("plan", "-destroy")

		p.Terraform("plan", "-var=chart=2", "-out=plan")
		twin.Delete()
		p.Apply("plan")
		labtest.Equal(t, "ip", p.Output("ip").Str, firstIP)
	}, constructsOnTerraform)
}

func TestTypedResourceNeedsOneApplyForAMove(t *testing.T) {
	forEachBinary(t, func(t *testing.T, p *labtest.Project) {
		p.Write("shared.tf", sharedHCL)
		useHCL(p, `
resource "kubernetes_service_v1" "web" {
  metadata {
    name        = "web"
    namespace   = var.namespace
    labels      = { tier = terraform_data.tier.output }
    annotations = var.scheme == "internal" ? { "`+lab.SchemeAnnotation+`" = var.scheme } : null
  }
  spec {
    type = "LoadBalancer"
    port { port = 443 }
  }
  wait_for_load_balancer = false
}
module "web" {
  source   = "MODULE"
  resource = kubernetes_service_v1.web
  kind     = "Service"
  address  = "ip"
  fields   = { inside = "spec.clusterIP" }
}
locals { ip = module.web.ip }
resource "kubernetes_manifest" "settings" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "web", namespace = var.namespace }, data = { ip = local.ip, inside = module.web.fields.inside } }
  # Otherwise the provider plans an unknown value as the old one.
  computed_fields = ["data"]
}`)
		p.Balance(lab.Outcome{Addresses: []string{firstIP}})
		p.InitAndKeepProviders()
		p.Apply()
		labtest.Equal(t, "a harmless edit, which is unknown", p.Plan("-var=tier=b").WithoutChecks(), labtest.Changes{"kubernetes_service_v1.web": "update", "terraform_data.tier": "update"})
		labtest.Equal(t, "the rule at a replacement", p.Plan("-replace=kubernetes_service_v1.web")["terraform_data.rule"], "replace")
		p.Set("scheme", "internal")
		movesOnceWatched(t, p, secondIP)
		p.Apply()
		labtest.Equal(t, "ip", p.Output("ip").Str, secondIP)
		p.MustBeSettled()
	})
}

func TestWhatDependsOnManifestsComesAfterTheirChecks(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	p.Write("variables.tf", `variable "image" { default = "1" }`)
	synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
		app := kube.NewManifests(stack, "app", &kube.ManifestsProps{Cluster: cluster, Namespace: p.Name, Ready: true, YAML: `{apiVersion: apps/v1, kind: Deployment,
metadata: {name: web}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: "web:1"}]}}}}`})
		app.Object("Deployment", "web").Resource().AddOverride(new("field_manager"), map[string]any{"force_conflicts": true})
		newResource(stack, "terraform_data", "announce", map[string]any{"input": "${var.image}"}, app)
	})
	t.Cleanup(rollOutEachDeployment(p))
	p.InitAndKeepProviders()
	p.Apply()
	p.Object(lab.Deployment, "web").Patch(`{"spec": {"template": {"spec": {"containers": [{"name": "web", "image": "drifted:1"}]}}}}`)
	labtest.Must(t, rollOut(p))
	labtest.Contains(t, withEnv(p, "KUBESTATUS_TIMEOUT=0").Fails("apply", "-auto-approve", "-var=image=2"), "web has no status for generation 3")
	labtest.Equal(t, "what depends on the app", attributeOf(p, "announce", "output.value"), "1")
}

func TestOverriddenObjectIsTheOneAwaitedAndASecretsPatternIsHidden(t *testing.T) {
	t.Parallel()
	p, staging := labtest.NewProject(t), labtest.NewSpace(t)
	p.Service("web", firstIP)
	staging.Balance(lab.Outcome{Addresses: []string{secondIP}})
	synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
		lb := kube.NewLoadBalancer(stack, "web", &kube.LoadBalancerProps{
			Cluster: cluster, Name: "web", Namespace: p.Name, Ports: []kube.Port{{Port: 443}},
			Wait: kube.Wait{Fields: []kube.Field{{Path: "spec.type", Match: "Load|made-up-word"}}},
		})
		lb.Resource().AddOverride(new("manifest.metadata.namespace"), staging.Name)
		lb.SecretField("spec.type")
		output(stack, "ip", lb.Ip())
	})
	p.InitAndKeepProviders()
	labtest.Lacks(t, p.Apply(), "made-up-word")
	labtest.Equal(t, "ip", p.Output("ip").Str, secondIP)
	p.MustBeSettled()
}
