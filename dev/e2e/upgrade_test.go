package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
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

// made maps a name to the function that makes its folder once.
var made sync.Map

// madeOnce returns a folder that lasts for the whole run, and that the first caller with this name fills.
func madeOnce(t *testing.T, name string, fill func(dir string)) string {
	t.Helper()
	type folder struct {
		sync.Mutex
		path string
	}
	entry, _ := made.LoadOrStore(name, &folder{})
	f := entry.(*folder)
	f.Lock()
	defer f.Unlock()
	if f.path == "" {
		dir, err := os.MkdirTemp(labtest.NewSpace(t).Lab.Dir, name)
		labtest.Must(t, err)
		fill(dir)
		f.path = dir
	}
	return f.path
}

func buildIn(t *testing.T, root, folder, program string) {
	t.Helper()
	runIn(t, root, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", program, "./"+folder)
}

// release returns the folder of a release's source, and its program. Every test shares both.
func release(t *testing.T, commit string) (source, program string) {
	t.Helper()
	dir := madeOnce(t, commit, func(dir string) {
		runIn(t, lab.Root(), "sh", "-c", `git archive --prefix=source/ "$0" | tar -x -C "$1"`, commit, dir)
		buildIn(t, filepath.Join(dir, "source"), "external/cmd/kubestatus", filepath.Join(dir, "bin", "kubestatus"))
	})
	return filepath.Join(dir, "source"), filepath.Join(dir, "bin", "kubestatus")
}

// upgradeApp returns an app of testdata, built with the constructs of a release's source or of the checkout.
func upgradeApp(t *testing.T, app, name, root string) string {
	t.Helper()
	folder := "dev/e2e/testdata/" + app
	return filepath.Join(madeOnce(t, app+"-"+name, func(dir string) {
		if root != lab.Root() {
			labtest.WriteFile(t, root, folder+"/main.go", labtest.ReadFile(t, folder+"/main.go"))
		}
		buildIn(t, root, folder, filepath.Join(dir, "app"))
	}), "app")
}

func TestUpgradeFromEachRelease(t *testing.T) {
	t.Parallel()
	for i, commit := range releases {
		for _, pair := range pairings[i%2] {
			t.Run(commit+"/"+pair.String(), func(t *testing.T) { upgradeFrom(t, commit, pair) })
		}
	}
}

func upgradeFrom(t *testing.T, commit string, pair pairing) {
	t.Parallel()
	source, oldProgram := release(t, commit)
	use := func(p *labtest.Project, name, root string) {
		if pair.form == "module" {
			p.Write("main.tf", strings.ReplaceAll(upgradeHCL, "MODULE", filepath.Join(root, "modules", "status")))
		} else {
			useApp(t, p, upgradeApp(t, "upgrade", name, root), "upgrade")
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
	use(withOldProgram(), "checkout", lab.Root())
	p.Init()
	labtest.Contains(t, withOldProgram().Fails("plan"), "upgrade kubestatus")
	use(p, "checkout", lab.Root())
	mustUpgradeQuietly(t, p, pair.form, commit == releases[0])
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
