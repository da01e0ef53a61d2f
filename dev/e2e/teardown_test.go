package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// writeTeardownStack has a cloud's controller, a teardown, an app with a Service and a Gateway, and a plain release with a Service.
// The app's name and the login's password are variables.
func writeTeardownStack(t *testing.T, p *labtest.Project, form string) {
	for chart, objects := range map[string]string{
		"controller": "{apiVersion: v1, kind: ConfigMap, metadata: {name: controller}}",
		"plain":      "{apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {type: LoadBalancer, ports: [{port: 80}]}}",
		"app": `{apiVersion: v1, kind: Service, metadata: {name: "{{ .Release.Name }}"}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: "{{ .Release.Name }}"}, spec: {gatewayClassName: mesh, listeners: [{name: http, port: 80, protocol: HTTP}]}}`,
	} {
		p.Write(chart+"/Chart.yaml", "{apiVersion: v2, name: "+chart+", version: 1.0.0}")
		p.Write(chart+"/templates/all.yaml", objects)
	}
	p.Write("shared.tf", fmt.Sprintf(`
variable "name" { default = "web" }
variable "secret" { default = "made-up-first" }
resource "helm_release" "plain" {
  name      = "plain"
  namespace = %q
  chart     = "./plain"
  wait      = false
  values    = [for id in [local.teardown] : "{}"]
}`, p.Name))
	useLogin(t, p, "log-in", "")
	if form == "constructs" {
		synth(t, p, func(stack cdktf.TerraformStack, _ *kube.Cluster) {
			cluster := kube.NewCluster(stack, "own", &kube.ClusterProps{
				Program: "kubestatus", Host: p.Lab.URL, Insecure: true,
				Exec: &kube.Exec{APIVersion: "client.authentication.k8s.io/v1beta1", Command: "log-in", Env: map[string]string{"SECRET": token("var.secret")}},
			})
			release := func(chart, name string, after ...cdktf.ITerraformDependable) *kube.Release {
				return kube.NewRelease(stack, chart, &kube.ReleaseProps{Cluster: cluster, Name: name, Namespace: p.Name, Chart: token(`"./` + chart + `"`), Version: "1.0.0", DependsOn: after})
			}
			teardown := kube.NewTeardown(stack, "balancers", &kube.TeardownProps{Cluster: cluster, Namespaces: []string{p.Name}, After: []cdktf.ITerraformDependable{release("controller", "controller")}})
			release("app", token("var.name"), teardown)
			cdktf.NewTerraformLocal(stack, new("teardown"), teardown.Fqn())
		})
		return
	}
	cluster := map[string]any{"exec": map[string]any{"api_version": "client.authentication.k8s.io/v1beta1", "command": "log-in", "env": map[string]string{"SECRET": "${var.secret}"}}}
	source := filepath.Join(lab.Root(), "modules") + "//"
	release := func(chart, name string, after any) map[string]any {
		return map[string]any{"source": source + "release", "cluster": cluster, "name": name, "namespace": p.Name, "chart": "./" + chart, "ready": false, "after": after}
	}
	writeJSON(t, p, "main.tf.json", map[string]any{"locals": map[string]any{"teardown": "${module.teardown.id}"}, "module": map[string]any{
		"controller": release("controller", "controller", nil), "app": release("app", "${var.name}", "${module.teardown}"),
		"teardown": map[string]any{"source": source + "teardown", "cluster": cluster, "namespaces": []string{p.Name}, "after": "${module.controller}"},
	}})
}

func TestDestroyLeavesNoLoadBalancer(t *testing.T) {
	usesOnceModule(t)
	on(t, bothForms, func(t *testing.T, pair pairing) {
		p := newControlledProject(t)
		p.Binary = pair.binary
		labtest.Must(t, p.Lab.InstallGatewayAPI(t.Context()))
		stopCloud := p.ServiceController(3 * time.Second)
		// As Istio does, this gives a Gateway a Service, which only the garbage collector deletes.
		t.Cleanup(p.Lab.Control(p.Name, 0, []lab.Kind{lab.Gateway}, func(_ lab.Kind, gateway gjson.Result) error {
			_, err := p.Lab.Call(http.MethodPost, lab.Service.Collection(p.Name), fmt.Sprintf(`{"metadata": {"name": "%s-mesh", "ownerReferences": [
				{"apiVersion": "gateway.networking.k8s.io/v1", "kind": "Gateway", "name": %[1]q, "uid": %q}]}, "spec": {"type": "LoadBalancer", "ports": [{"port": 80}]}}`,
				gateway.Get("metadata.name").Str, gateway.Get("metadata.uid").Str))
			return err
		}))
		mustHave := func(names ...string) {
			t.Helper()
			labtest.Equal(t, "the Services", strings.Join(labtest.Strings(p.Call(http.MethodGet, lab.Service.Collection(p.Name), nil).Get("items.#.metadata.name")), " "), strings.Join(names, " "))
		}
		awaitAddress := func(name string) {
			service := p.Object(lab.Service, name)
			labtest.Eventually(t, "an address for "+name, func() bool { return service.Exists() && service.Get().Get("status.loadBalancer.ingress").Exists() })
		}
		writeTeardownStack(t, p, pair.form)
		p.InitAndKeepProviders()
		printed := p.Apply()
		awaitAddress("web-mesh")

		p.Set("secret", "made-up-second")
		p.MustBeSettled()
		p.Set("name", "shop")
		printed += p.Apply()
		for _, name := range []string{"web", "web-mesh"} {
			labtest.Equal(t, name+" after the release's rename", p.Object(lab.Service, name).Exists(), false)
		}
		awaitAddress("shop-mesh")
		mustHave("plain", "shop", "shop-mesh")

		stopCloud()
		printed += withEnv(p, "KUBESTATUS_TIMEOUT=2s").Fails("destroy", "-auto-approve")
		labtest.Contains(t, printed, "/shop-mesh is being deleted (held by finalizers service.kubernetes.io/load-balancer-cleanup)")
		labtest.Equal(t, "the controller after a failure", p.Object(settingsKind, "controller").Exists(), true)

		p.ServiceController(3 * time.Second)
		printed += p.Terraform("destroy", "-auto-approve")
		mustHave()
		labtest.Lacks(t, printed, "made-up")
	})
}
