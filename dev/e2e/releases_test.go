package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func definitionYAML(kind, plural string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: %s, plural: %[1]s}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {text: {type: string}}}}}}}]}}
`, plural, kind)
}

const chartTemplate = `
{apiVersion: v1, kind: Service, metadata: {name: web, annotations: {{ toJson .Values.annotations }}}, spec: {type: LoadBalancer, ports: [{port: 443}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: web}, data: {password: {{ b64enc .Values.auth.password }}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: {{ quote .Values.image }}}]}}}}
`

func plainFiles(account string) string {
	return definitionYAML("Note", "notes") + `---
{apiVersion: example.com/v1, kind: Note, metadata: {name: a}, spec: {text: "{{ .Values.x }} ${y}"}}
---
{apiVersion: example.com/v1, kind: Route, metadata: {name: a}, spec: {text: b}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: idle}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {` + account + ` containers: [{name: a, image: "a:1"}]}}}}
`
}

func TestPlatformIsDeployedInOneApplyUpgradedBrokenMendedAndDestroyed(t *testing.T) {
	t.Parallel()
	p := newControlledProject(t)
	p.ServiceController(0)
	t.Cleanup(p.Lab.RunPods(p.Name, 0))
	files := new(*p.Space)
	files.Name += "-files"
	writeJSON(t, p, "cdktf.json", map[string]any{"language": "go", "app": testApp(t, "releases", ""), "projectId": "test", "sendCrashReports": "false"})
	p.Write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
	p.Write("chart/templates/web.yaml", chartTemplate)
	p.Write("chart/templates/definition.yaml", definitionYAML("Route", "routes"))
	p.Write("k8s/all.yaml", plainFiles("serviceAccountName: old,"))
	input(p, "namespace", p.Name)
	input(p, "zone", zoneOf(p))
	// Until the apply, the only credentials within reach are rejected.
	p.Write("rejected", p.Lab.KubeconfigText(p.Lab.URL, "expired"))
	p.Env = append(p.Env, "KUBE_CONFIG_PATH="+filepath.Join(p.Dir, "rejected"))
	for name, value := range map[string]string{"config": p.Lab.Kubeconfig, "image": "web:1", "scheme": "internet-facing", "password": `made-up,a=b\{c}`} {
		p.Set(name, value)
	}
	passwords := func() (texts []string) {
		for _, encoded := range []gjson.Result{p.Object(secretKind, "web").Get().Get("data.password"), files.Object(secretKind, "tls").Get().Get(`data.tls\.key`)} {
			text, err := base64.StdEncoding.DecodeString(encoded.Str)
			labtest.Must(t, err)
			texts = append(texts, string(text))
		}
		return texts
	}

	printed := p.Run("cdktf", "deploy", "--auto-approve", "--no-color")
	labtest.Equal(t, "the DNS answer", lookUp(t, p, "A"), []string{lab.CloudPublicIP})
	labtest.Equal(t, "the passwords", passwords(), []string{`made-up,a=b\{c}`, `made-up,a=b\{c}`})
	labtest.Equal(t, "text", files.Object(lab.Kind{APIVersion: "example.com/v1", Plural: "notes"}, "a").Get().Get("spec.text").Str, "{{ .Values.x }} ${y}")
	labtest.Equal(t, "the namespace's label", p.Call(http.MethodGet, "/api/v1/namespaces/"+files.Name, nil).Get("metadata.labels.team").Str, "shop")

	// The rest skips the CLI, which is slow to start.
	stack := withEnv(p)
	stack.Dir = filepath.Join(p.Dir, "cdktf.out", "stacks", "platform")
	stack.MustBeSettled()
	p.Write("chart/templates/more.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}}")
	p.Write("k8s/all.yaml", plainFiles(""))
	p.Run(testApp(t, "releases", ""))
	stack.Set("scheme", "internal")
	stack.Set("password", "made-up-2")
	printed += stack.Apply()
	labtest.Equal(t, "the answer after an upgrade", lookUp(t, p, "A"), []string{lab.CloudPrivateIP})
	labtest.Equal(t, "the new passwords", passwords(), []string{"made-up-2", "made-up-2"})
	labtest.Equal(t, "what the edited chart adds", p.Object(settingsKind, "more").Exists(), true)
	labtest.Equal(t, "the removed account", files.Object(lab.Deployment, "idle").Get().Get("spec.template.spec.serviceAccountName").Str, "")

	failure := withEnv(stack, "KUBESTATUS_TIMEOUT=6s").Fails("apply", "-auto-approve", "-var=image=broken:2")
	labtest.Contains(t, failure, "4 of 5 objects are ready", "Deployment "+p.Name+"/web: Pod web-", "ImagePullBackOff")
	printed += failure + stack.Apply("-var=image=web:3") + stack.Terraform("destroy", "-auto-approve")
	labtest.Lacks(t, printed, "made-up", "bWFkZS11cC")
	labtest.Equal(t, "the answer after the destroy", lookUp(t, p, "A"), nil)
	labtest.Equal(t, "the Deployment is left", p.Object(lab.Deployment, "web").Exists(), false)
	p.Call(http.MethodGet, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/notes.example.com", nil)
}

func isOldest() bool { return os.Getenv(lab.EnvOldest) != "" }

// usesOnceModule leaves a test out of the run on the oldest versions.
func usesOnceModule(t *testing.T) {
	if isOldest() {
		t.Skip("modules/once needs a later Terraform than the oldest")
	}
}

func TestOnceModule(t *testing.T) {
	usesOnceModule(t)
	forEachBinary(t, func(t *testing.T, p *labtest.Project) {
		makerType, attributes := waitCase{helm: true}.maker()
		writeJSON(t, p, "chart.tf.json", map[string]any{"resource": map[string]any{makerType: map[string]any{"chart": attributes}}})
		useHCL(p, `
variable "namespace" {}
variable "scheme" { default = "internet-facing" }
variable "chart" { default = "1" }
variable "token" { ephemeral = true }
module "app" {
  source  = "MODULE/../once"
  release = helm_release.chart
  except  = ["deploy/Web"]
}
module "gone" {
  source    = "MODULE/../once"
  kind      = "Service"
  namespace = var.namespace
  name      = "old"
  absent    = true
  token     = var.token
  cluster   = { token = "expired" }
  triggers  = var.scheme
}
resource "kubernetes_service_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = var.namespace
  }
  spec {
    port { port = 80 + var.chart }
  }
}
module "typed" {
  source   = "MODULE/../once"
  resource = kubernetes_service_v1.typed
  kind     = "Service"
  ready    = true
}`)
		p.Set("token", lab.Subject)
		p.Balance(lab.Outcome{Addresses: []string{firstIP}})
		p.InitAndKeepProviders()
		printed := p.Apply()
		labtest.Contains(t, printed, "module.app.terraform_data.wait (local-exec): Ready after")
		labtest.Lacks(t, printed+p.State().Raw, lab.Subject)

		p.Object(lab.Service, "web").Assign()
		if p.Binary == "terraform" {
			p.Set("chart", "3")
			killDuringAWait(t, p, "-target=module.app", "-target=terraform_data.beside")
			labtest.Contains(t, withEnv(p, "KUBESTATUS_TIMEOUT=0").Fails("apply", "-auto-approve"), "/web has no address")
			p.Object(lab.Service, "web").Assign(firstIP)
			p.Apply()
			p.Object(lab.Service, "web").Assign()
		}
		p.Service("old")
		labtest.Equal(t, "a plan while both are amiss", p.Plan("-var=token=expired"), nil)
		labtest.Equal(t, "an upgrade", p.Plan("-var=chart=2").WithoutChecks(), labtest.Changes{
			"helm_release.chart": "update", "module.app.terraform_data.wait": "replace", "kubernetes_service_v1.typed": "update", "module.typed.terraform_data.wait": "replace",
		})
		labtest.Contains(t, withEnv(p, "KUBESTATUS_TIMEOUT=0").Fails("apply", "-auto-approve", "-var=scheme=internal"), "old still exists", "/web has no address")
		p.Destroy()
	})
}

func TestOnceInGo(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	p.Write("variables.tf", `variable "schema" { default = 1 }`)
	synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
		kube.NewOnce(stack, "up", &kube.OnceProps{Cluster: cluster, Kind: "svc", Namespace: p.Name, Name: "web", Wait: kube.Wait{LookOnce: true, Triggers: token("var.schema")}})
	})
	service := p.Service("web")
	p.Write("import.tf", `resource "terraform_data" "imported" {}`)
	p.Init()
	p.Terraform("import", "terraform_data.imported", "id")
	killDuringAWait(t, withEnv(p, "KUBESTATUS_TIMEOUT=1m"))
	labtest.Contains(t, p.Fails("apply", "-auto-approve"), "web has no address")
	service.Assign(firstIP)
	p.Apply()
	service.Delete()
	p.MustBeSettled()
	labtest.Contains(t, p.Fails("apply", "-auto-approve", "-var=schema=2"), "web was not found")
}
