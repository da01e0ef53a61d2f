package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const ruleOnAWait = `
variable "namespace" {}
variable "allow_unknown" { default = null }
variable "after" { default = null }
module "web" {
  source    = "MODULE"
  kind      = "Service"
  namespace = var.namespace
  name      = "web"
  address   = "ipv4"
  allow_unknown = var.allow_unknown
  after     = var.after
}
resource "terraform_data" "rule" {
  triggers_replace = one(module.web.ipv4s)
  input            = one(module.web.ipv4s)
}
`

func TestDependsOnOfAWrappingModuleFailsALaterPlan(t *testing.T) {
	forEachBinary(t, func(t *testing.T, p *labtest.Project) {
		p.Service("web", firstIP)
		p.Write("app/main.tf", strings.Replace(ruleOnAWait, "MODULE", filepath.Join(lab.Root(), "modules", "status"), 1))
		use := func(order string) {
			useHCL(p, `
variable "namespace" {}
variable "chart" { default = 1 }
resource "terraform_data" "chart" { input = var.chart }
module "app" {
  source    = "./app"
  namespace = var.namespace
  `+order+`
}`)
		}
		use("depends_on = [terraform_data.chart]")
		p.Init()
		p.Apply()
		p.Set("chart", "2")
		labtest.Contains(t, p.Fails("plan"), "A depends_on", "after", "allow_unknown")
		p.Terraform("plan", "-destroy")
		for order, want := range map[string]string{"depends_on = [terraform_data.chart]\nallow_unknown = true": "replace", "after = terraform_data.chart": ""} {
			use(order)
			labtest.Equal(t, "the rule with "+order, p.Plan()["module.app.terraform_data.rule"], want)
		}
	})
}

func TestOverrideModuleKeepsATestFromTheCluster(t *testing.T) {
	forEachBinary(t, func(t *testing.T, p *labtest.Project) {
		useHCL(p, ruleOnAWait)
		p.Write("web.tftest.hcl", labtest.ReadFile(t, "dev/e2e/testdata/modules/override.tftest.hcl"))
		p.Init()
		labtest.Contains(t, p.Terraform("test"), "1 passed, 0 failed")
		labtest.Equal(t, "requests", p.Requests(), nil)
	})
}
