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
variable "fields" {
  type    = map(string)
  default = {}
}
variable "after" { default = null }
module "web" {
  source    = "MODULE"
  kind      = "Service"
  namespace = var.namespace
  name      = "web"
  address   = "ipv4"
  fields    = var.fields
  after     = var.after
}
resource "terraform_data" "rule" {
  triggers_replace = one(module.web.ipv4s)
  input            = one(module.web.ipv4s)
}
`

func TestTargetAdoptsAWaitAndAddsAFieldWithoutReplacingDependents(t *testing.T) {
	forEachBinary(t, func(t *testing.T, p *labtest.Project) {
		p.Service("web", firstIP)
		useHCL(p, strings.ReplaceAll("resource \"terraform_data\" \"rule\" {\ntriggers_replace = IP\ninput = IP\n}", "IP", `"`+firstIP+`"`))
		p.Apply()
		useHCL(p, ruleOnAWait)
		p.Init()
		for _, fields := range []string{`{}`, `{type = "spec.type"}`} {
			p.Set("fields", fields)
			labtest.Equal(t, "the rule in a plain plan", p.Plan()["terraform_data.rule"], "replace")
			p.Apply("-target=module.web")
			labtest.Equal(t, "the rule after the target", p.ApplyChanges()["terraform_data.rule"], "")
		}
	})
}

func TestDependsOnOfAWrappingModuleMakesValuesUnknownAndAfterDoesNot(t *testing.T) {
	t.Parallel()
	for order, want := range map[string]string{"depends_on": "replace", "after": ""} {
		p := labtest.NewProject(t)
		p.Service("web", firstIP)
		p.Write("app/main.tf", strings.Replace(ruleOnAWait, "MODULE", filepath.Join(lab.Root(), "modules", "status"), 1))
		useHCL(p, `
variable "namespace" {}
variable "chart" { default = 1 }
resource "terraform_data" "chart" { input = var.chart }
module "app" {
  source    = "./app"
  namespace = var.namespace
  `+order+` = [terraform_data.chart]
}`)
		p.Init()
		p.Apply()
		labtest.Equal(t, "the rule with "+order, p.Plan("-var=chart=2")["module.app.terraform_data.rule"], want)
	}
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
