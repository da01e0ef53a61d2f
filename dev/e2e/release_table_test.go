package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// These tests hold modules/release and kube.Release alike.

var bothForms = []pairing{moduleOnTofu, constructsOnTerraform}

// releaseCase is the release web of the project's folder "chart", with a rule that is replaced if its IP is unknown.
type releaseCase struct {
	// values is the members of a map in YAML's flow style. In it, PASSWORD stands for a sensitive variable.
	values       string
	secretValues map[string]string
	adopt        bool
}

const releaseTemplates = `
{apiVersion: v1, kind: Service, metadata: {name: web, annotations: {{ toJson .Values.annotations }}}, spec: {type: LoadBalancer, ports: [{port: {{ .Values.port | default 443 }}}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: web}, data: {values: {{ toJson .Values | b64enc }}}}
`

func newReleaseProject(t *testing.T, pair pairing) *labtest.Project {
	usesOnceModule(t)
	p := labtest.NewProject(t)
	p.Binary = pair.binary
	p.Write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
	p.Write("chart/templates/web.yaml", releaseTemplates)
	p.Write("shared.tf", `
variable "password" {
  default   = "made-up-variable"
  sensitive = true
}
resource "terraform_data" "rule" { triggers_replace = local.ip }
output "ip" { value = local.ip }`)
	return p
}

func (c releaseCase) write(t *testing.T, p *labtest.Project, form string) {
	if form == "constructs" {
		synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			release := kube.NewRelease(stack, "web", &kube.ReleaseProps{
				// A token keeps the folder from becoming an asset, which only a real synth writes.
				Cluster: cluster, Namespace: p.Name, Chart: token(`"./chart"`), Version: "1.0.0", Ready: true, Adopt: c.adopt, Wait: kube.Wait{Timeout: time.Minute},
				Values: "{" + withPassword(c.values, token("var.password")) + "}", SecretValues: c.secretValues,
			})
			cdktf.NewTerraformLocal(stack, new("ip"), release.Object("Service", "web").Ip())
		})
		return
	}
	release := map[string]any{
		"source": filepath.Join(lab.Root(), "modules") + "//release", "name": "web", "namespace": p.Name, "chart": "./chart",
		"adopt": c.adopt, "timeout": "1m", "secret_values": c.secretValues,
	}
	if c.values != "" {
		release["values"] = []string{"{" + withPassword(c.values, "${var.password}") + "}"}
	}
	writeJSON(t, p, "main.tf.json", map[string]any{
		"module": map[string]any{"app": release, "web": map[string]any{
			"source": filepath.Join(lab.Root(), "modules") + "//status", "release": "${module.app}", "kind": "Service", "name": "web", "address": "ip",
		}},
		"locals": map[string]any{"ip": "${module.web.ip}"},
	})
}

func withPassword(values, password string) string {
	return strings.ReplaceAll(values, "PASSWORD", password)
}

func installedValues(t *testing.T, p *labtest.Project) string {
	text, err := base64.StdEncoding.DecodeString(p.Object(secretKind, "web").Get().Get("data.values").Str)
	labtest.Must(t, err)
	return string(text)
}

func TestReleaseFromItsInstallToItsLastUpgrade(t *testing.T) {
	on(t, bothForms, func(t *testing.T, pair pairing) {
		p := newReleaseProject(t, pair)
		p.ServiceController(time.Second)
		use := func(c releaseCase) { c.write(t, p, pair.form) }
		use(releaseCase{values: "a: 1"})
		p.InitAndKeepProviders()
		printed, rule := p.Apply(), attributeOf(p, "rule", "id")

		use(releaseCase{values: "port: -1, hub: null, b: PASSWORD", secretValues: map[string]string{"hub.token": "made-up-first"}})
		printed += p.Fails("apply", "-auto-approve")
		use(releaseCase{values: "hub: null, b: PASSWORD", secretValues: map[string]string{"hub.key": `made-up,a={b}\`}})
		printed += p.Apply()
		labtest.Equal(t, "the values", installedValues(t, p), `{"b":"made-up-variable","hub":{"key":"made-up,a={b}\\"}}`)

		use(releaseCase{})
		printed += p.Apply()
		labtest.Equal(t, "the values after the last has been removed", installedValues(t, p), "{}")
		labtest.Equal(t, "the rule after harmless upgrades", attributeOf(p, "rule", "id"), rule)

		scheme := func(name string) releaseCase {
			return releaseCase{values: fmt.Sprintf("annotations: {%s: %s}", lab.SchemeAnnotation, name)}
		}
		use(scheme("internal"))
		printed += p.Apply()
		labtest.Equal(t, "ip", p.Output("ip").Str, lab.CloudPrivateIP)
		p.MustBeSettled()
		nextSecond()
		use(scheme("wrong"))
		for range 2 {
			labtest.Contains(t, withEnv(p, "KUBESTATUS_TIMEOUT=7s").Fails("apply", "-auto-approve"), "Release "+p.Name+"/web includes Service", "SyncLoadBalancerFailed")
		}
		labtest.Lacks(t, printed+p.Terraform("destroy", "-auto-approve"), "made-up")
	})
}

func TestReleaseOfAnotherStateIsTakenOverOnlyWhenAsked(t *testing.T) {
	on(t, bothForms, func(t *testing.T, pair pairing) {
		p := newReleaseProject(t, pair)
		p.Balance(lab.Outcome{Addresses: []string{firstIP}})
		theirs := withEnv(p)
		theirs.Dir = t.TempDir()
		theirs.Write("main.tf", fmt.Sprintf(plainRelease, p.Name, filepath.Join(p.Dir, "chart")))
		theirs.Init()
		theirs.Apply()

		releaseCase{}.write(t, p, pair.form)
		p.InitAndKeepProviders()
		for range 2 {
			labtest.Contains(t, p.Fails("apply", "-auto-approve"), "/web exists, and this state did not install it")
		}
		// The plan cannot look, and the apply can.
		withEnv(p, "KUBE_TOKEN="+lab.Reader).Terraform("plan", "-out=plan")
		labtest.Contains(t, p.Fails("apply", "plan"), "/web exists, and this state did not install it")
		p.Destroy()
		labtest.Equal(t, "their values", installedValues(t, p), `{"theirs":"made-up"}`)

		releaseCase{adopt: true, values: "ours: 1"}.write(t, p, pair.form)
		labtest.Contains(t, p.Apply(), "exists, and is taken over")
		labtest.Equal(t, "our values", installedValues(t, p), `{"ours":1}`)
	})
}

const plainRelease = `
resource "helm_release" "web" {
  name      = "web"
  namespace = %q
  chart     = %q
  wait      = false
  values    = ["theirs: made-up"]
}`

func TestPlainReleaseMovesUnderTheModuleAndAnEditOfItsFolderIsAnUpgrade(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, moduleOnTerraform)
	p.Balance(lab.Outcome{Addresses: []string{firstIP}})
	p.Write("main.tf", fmt.Sprintf(plainRelease, p.Name, "./chart")+fmt.Sprintf("\nlocals { ip = %q }", firstIP))
	p.InitAndKeepProviders()
	p.Apply()
	uid := p.Object(lab.Service, "web").Get().Get("metadata.uid").Str

	p.Write("main.tf", strings.Replace(firstBlockAfter(t, "docs/helm.md", "## From a plain helm_release"), "ingress", "web", 1))
	p.Write("main.tf", strings.Replace(p.Read("main.tf"), "ingress", "app", 1))
	releaseCase{values: "theirs: made-up"}.write(t, p, "module")
	p.Init()
	changes := p.ApplyChanges()
	labtest.Equal(t, "the release and the rule", []string{changes["module.app.helm_release.this"], changes["terraform_data.rule"]}, []string{"update", ""})
	labtest.Equal(t, "the Service", p.Object(lab.Service, "web").Get().Get("metadata.uid").Str, uid)

	p.Write("chart/templates/more.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}}")
	p.Apply()
	labtest.Equal(t, "what the edited chart adds", p.Object(settingsKind, "more").Exists(), true)
	p.MustBeSettled()
}

func firstBlockAfter(t *testing.T, page, heading string) string {
	_, rest, _ := strings.Cut(labtest.ReadFile(t, page), heading)
	return firstBlock(t, rest, "hcl")
}

func TestAppModuleFollowsItsControllersBalancer(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, moduleOnTerraform)
	p.ServiceController(time.Second)
	p.Write("app/chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	p.Write("app/chart/templates/shop.yaml", "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: shop}, spec: {defaultBackend: {service: {name: shop, port: {number: 80}}}}}")
	p.Write("app/main.tf", strings.ReplaceAll(firstBlockAfter(t, "docs/helm.md", "## An app as a module"), "git::https://"+modulePath+"//modules/", lab.Root()+"//modules/"))
	p.Write("app.tf", fmt.Sprintf(`
module "shop" {
  source    = "./app"
  namespace = %q
  after     = module.app
  balancer  = local.ip
}
resource "terraform_data" "record" { triggers_replace = module.shop.ip }`, p.Name))
	deploy := func(values, address string) labtest.Changes {
		releaseCase{values: values}.write(t, p, "module")
		// As an ingress controller does, this copies its own address to the Ingress, and later than it has it.
		onceWatched(t, p, lab.Ingress, func() error { return p.Lab.Assign(lab.Ingress, p.Name, "shop", address) })
		changes := p.ApplyChanges()
		labtest.Equal(t, "the app's record", attributeOf(p, "record", "triggers_replace.value"), address)
		return changes
	}
	releaseCase{values: "a: 1"}.write(t, p, "module")
	p.InitAndKeepProviders()
	deploy("a: 1", lab.CloudPublicIP)
	const internal = "annotations: {" + lab.SchemeAnnotation + ": internal}"
	deploy(internal, lab.CloudPrivateIP)
	labtest.Equal(t, "the record after a plain upgrade of the controller", deploy("a: 2, "+internal, lab.CloudPrivateIP)["terraform_data.record"], "")
}

func TestUpgradeWaitsForAnOperatorThatEchoesNoGeneration(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, moduleOnTerraform)
	p.Balance(lab.Outcome{Addresses: []string{firstIP}})
	p.Write("chart/templates/widget.yaml", fmt.Sprintf(
		"{apiVersion: %s, kind: Widget, metadata: {name: web, labels: {team: {{ .Values.team }}}}, spec: {size: {{ .Values.size }}}}", lab.Widget.APIVersion))
	p.Write("widget.tf", fmt.Sprintf(`
module "widget" {
  source  = "%s//modules/status"
  release = module.app
  kind    = "Widget"
  name    = "web"
  fields  = { url = "status.url" }
}
output "url" { value = module.widget.fields.url }`, lab.Root()))
	answers := func(url string) {
		onceWatched(t, p, lab.Widget, func() error {
			_, err := p.Lab.Call(http.MethodPatch, lab.Widget.Collection(p.Name)+"/web/status", fmt.Sprintf(`{"status": {"phase": "Ready", "url": %q}}`, url))
			return err
		})
	}
	use := func(values string) { releaseCase{values: values}.write(t, p, "module") }
	const holds = "from before the edit"
	use("team: a, size: small")
	p.InitAndKeepProviders()
	answers("small")
	p.Apply()

	use("team: a, size: large")
	answers("large")
	labtest.Contains(t, p.Fails("apply", "-auto-approve"), holds, "status.url changed from small to large")
	p.Apply()
	labtest.Equal(t, "the url", p.Output("url").Str, "large")

	use("team: b, size: large")
	labtest.Lacks(t, withEnv(p, "KUBESTATUS_TIMEOUT=20s").Apply(), holds)
	p.MustBeSettled()
}
