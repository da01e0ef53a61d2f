package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const upgradeHCL = `
variable "namespace" {}
variable "scheme" { default = "internet-facing" }
resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = var.namespace, annotations = { "` + lab.SchemeAnnotation + `" = var.scheme } }
    spec       = { type = "LoadBalancer", ports = [{ port = 443 }], selector = { app = sensitive("web") } }
  }
}
module "web" {
  source   = "MODULE"
  resource = kubernetes_manifest.web
  address  = "ip"
}
module "named" {
  source      = "MODULE"
  kind        = "svc"
  namespace   = var.namespace
  name        = "web"
  fields      = { ip = "spec.clusterIP" }
  settle      = "1ms"
  provisioner = false
  cluster     = { config_context = "lab" }
  depends_on  = [kubernetes_manifest.web]
}
resource "terraform_data" "rule" { triggers_replace = [module.web.ip, module.named.fields.ip] }
output "ip" { value = module.web.ip }
`

// testApp returns an app of testdata, built with the constructs of a release, or of the checkout if that is "".
func testApp(t *testing.T, name, release string) string {
	t.Helper()
	return labtest.App(t, release, "dev/e2e/testdata/"+name, "")
}

func TestUpgradeFromEachRelease(t *testing.T) {
	t.Parallel()
	for i, commit := range labtest.Releases {
		for _, pair := range pairings[i%2] {
			t.Run(commit+"/"+pair.String(), func(t *testing.T) { upgradeFrom(t, commit, pair) })
		}
	}
}

func upgradeFrom(t *testing.T, commit string, pair pairing) {
	t.Parallel()
	source, oldProgram := labtest.Release(t, commit)
	use := func(p *labtest.Project, release, root string) {
		if pair.form == "module" {
			p.Write("main.tf", strings.ReplaceAll(upgradeHCL, "MODULE", filepath.Join(root, "modules", "status")))
		} else {
			useApp(t, p, testApp(t, "upgrade", release), "upgrade")
		}
	}
	p := labtest.NewProject(t)
	p.Binary = pair.binary
	input(p, "namespace", p.Name)
	p.ServiceController(2 * time.Second)
	withOldProgram := func() *labtest.Project { return withEnv(p, lab.WithProgram(oldProgram)...) }
	use(withOldProgram(), commit, source)
	p.InitAndKeepProviders()
	withOldProgram().Apply()
	if pair.form == "module" {
		labtest.Equal(t, "the old module with the new program", p.Plan(), nil)
	}
	use(withOldProgram(), "", lab.Root())
	p.Init()
	labtest.Contains(t, withOldProgram().Fails("plan"), "upgrade kubestatus")
	use(p, "", lab.Root())
	mustUpgradeQuietly(t, p, pair.form, commit == labtest.Releases[0])
}

func mustUpgradeQuietly(t *testing.T, p *labtest.Project, form string, isFirstFormat bool) {
	released := p.State().Raw
	marker := regexp.MustCompile(`terraform_data\.(\w+_wait-)?(first|inputs)`)
	for address, action := range p.Plan() {
		completesAManifest := form == "constructs" && action == "update" && strings.HasPrefix(address, "kubernetes_manifest.")
		if !completesAManifest && (!isFirstFormat || action != "create" || !marker.MatchString(address)) {
			t.Errorf("the upgrade plans to %s %s", action, address)
		}
	}
	if form == "module" {
		// The provider keeps a working token, so only the peek's is rejected.
		p.Write("provider.tf", `provider "kubernetes" { token = "subject" }`)
		printed := withExpiredToken(t, p).Fails("apply", "-auto-approve")
		labtest.Contains(t, printed, "rejected the credentials")
		labtest.Lacks(t, printed, "Destroying")
		withExpiredToken(t, p).Terraform("plan", "-destroy")
	}
	p.Apply("-refresh-only")
	labtest.Equal(t, "after a refresh", p.Output("ip").Str, lab.CloudPublicIP)
	rule := `resources.#(name=="rule").instances.0.attributes.id`
	p.Apply()
	labtest.Equal(t, "the rule that has every value", p.State().Get(rule).Str, gjson.Get(released, rule).Str)
	p.MustBeSettled()

	p.Write("terraform.tfstate", released)
	p.Apply("-var=scheme=internal")
	labtest.Equal(t, "after an edit in the upgrade's own apply", p.Output("ip").Str, lab.CloudPrivateIP)
}
