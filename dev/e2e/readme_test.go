package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const traefikRepository = "https://traefik.github.io/charts"

func TestReadme(t *testing.T) {
	t.Parallel()
	t.Run("the problem", func(t *testing.T) {
		t.Parallel()
		p, readme := labtest.NewProject(t), labtest.ReadFile(t, "README.md")
		p.Service("web")
		p.Write("main.tf", `variable "namespace" {}
		data "kubernetes_service_v1" "web" {
			metadata {
				name      = "web"
				namespace = var.namespace
			}
		}
		output "ip" { value = data.kubernetes_service_v1.web.status[0].load_balancer[0].ingress[0].ip }`)
		p.Init()
		printed := strings.ReplaceAll(p.Fails("apply", "-auto-approve"), "│", "")
		labtest.Contains(t, printed, strings.Split(firstBlock(t, readme, "text"), "\n")...)
	})
	t.Run("HCL", func(t *testing.T) {
		usesOnceModule(t)
		t.Parallel()
		r := newReader(t, "README.md")
		r.put(traefikRepository, serveTraefikChart(t))
		r.put(`"edge"`, `"`+r.Name+`"`)
		r.put(`"41.3.0"`+"\n", `"41.3.0"`+"\n  except = [\"Deployment\"]\n")
		r.Balance(late(firstIP))
		r.enter(regexp.MustCompile("`(go install [^`]+)`").FindStringSubmatch(r.page)[1])
		r.enter(`export PATH="$PATH:$(go env GOPATH)/bin"`)
		r.Write("main.tf", firstBlock(t, r.page, "hcl"))
		r.Init()
		r.Apply()
		labtest.Equal(t, "ip", r.Output("ip").Str, firstIP)
	})
	t.Run("Go", func(t *testing.T) {
		t.Parallel()
		p := labtest.NewProject(t)
		p.Balance(late(firstIP))
		snippet := strings.NewReplacer("Chart:", fmt.Sprintf(`Namespace: %q, Options: map[string]kube.ObjectOptions{"Deployment": {NoWait: true}}, Chart:`, p.Name), traefikRepository, serveTraefikChart(t)).
			Replace(firstBlock(t, labtest.ReadFile(t, "README.md"), "go"))
		useApp(t, p, buildGo(t, p, "{\n"+snippet+"}\n"), "stack")
		p.Init()
		p.Apply()
		labtest.Equal(t, "ip", p.Output("ip").Str, firstIP)
	})
}
