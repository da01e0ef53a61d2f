package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// releases has a commit for each format of state.
var releases = []string{"4bf87a7", "298f8c6"}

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

func runIn(t *testing.T, dir string, command ...string) {
	t.Helper()
	run := exec.Command(command[0], command[1:]...)
	run.Dir, run.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	_, err := lab.Output(run)
	labtest.Must(t, err)
}

func TestUpgradeFromEachRelease(t *testing.T) {
	t.Parallel()
	labtest.SkipIfShort(t)
	for _, commit := range releases {
		t.Run(commit, func(t *testing.T) { upgradeFrom(t, commit) })
	}
}

func upgradeFrom(t *testing.T, commit string) {
	t.Parallel()
	const appFolder = "dev/e2e/testdata/upgrade"
	release, bin := t.TempDir(), t.TempDir()
	runIn(t, lab.Root(), "sh", "-c", `git archive "$0" | tar -x -C "$1"`, commit, release)
	labtest.WriteFile(t, release, appFolder+"/main.go", labtest.ReadFile(t, appFolder+"/main.go"))
	oldProgram := filepath.Join(bin, "kubestatus")
	runIn(t, release, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", oldProgram, "./external/cmd/kubestatus")
	apps := map[string]string{release: filepath.Join(bin, "old-app"), lab.Root(): filepath.Join(bin, "new-app")}
	for root, app := range apps {
		runIn(t, root, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", app, "./"+appFolder)
	}

	for form, use := range map[string]func(t *testing.T, p *labtest.Project, root string){
		"module": func(_ *testing.T, p *labtest.Project, root string) {
			p.Write("main.tf", strings.ReplaceAll(upgradeHCL, "MODULE", filepath.Join(root, "modules", "status")))
		},
		"constructs": func(t *testing.T, p *labtest.Project, root string) { useApp(t, p, apps[root], "upgrade") },
	} {
		t.Run(form, func(t *testing.T) {
			forEachBinary(t, func(t *testing.T, p *labtest.Project) {
				input(p, "namespace", p.Name)
				p.ServiceController(2 * time.Second)
				withOldProgram := withEnv(p, lab.WithProgram(oldProgram)...)
				use(t, withOldProgram, release)
				p.Init()
				withOldProgram.Apply()
				if form == "module" {
					labtest.Equal(t, "the old module with the new program", p.Plan(), nil)
				}
				use(t, withOldProgram, lab.Root())
				p.Init()
				labtest.Contains(t, withOldProgram.Fails("plan"), "upgrade kubestatus")
				use(t, p, lab.Root())
				mustUpgradeQuietly(t, p, form, commit == releases[0])
			})
		})
	}
}

func mustUpgradeQuietly(t *testing.T, p *labtest.Project, form string, isFirstFormat bool) {
	released := p.State().Raw
	marker := regexp.MustCompile(`terraform_data\.(\w+_wait-)?(first|inputs)`)
	for address, action := range p.Plan() {
		completesAManifest := form == "constructs" && action == "update" && strings.HasPrefix(address, "kubernetes_manifest.")
		if !isFirstFormat || !completesAManifest && (action != "create" || !marker.MatchString(address)) {
			t.Errorf("the upgrade plans to %s %s", action, address)
		}
	}
	if form == "module" {
		// The provider keeps a working token, so only the peek's is rejected.
		p.Write("provider.tf", `provider "kubernetes" { token = "subject" }`)
		printed := withExpiredToken(p).Fails("apply", "-auto-approve")
		labtest.Contains(t, printed, "rejected the credentials")
		labtest.Lacks(t, printed, "Destroying")
		withExpiredToken(p).Terraform("plan", "-destroy")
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
