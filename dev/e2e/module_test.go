package e2e

import (
	"os"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const twoServices = `
variable "namespace" {}
variable "hosts" {
  type    = map(number)
  default = { a = 80, b = 80 }
}
variable "timeout" { default = "10m" }
variable "token" { default = "subject" }
variable "provisioner" { default = true }

resource "kubernetes_manifest" "web" {
  for_each = var.hosts
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = each.key, namespace = var.namespace }
    spec       = { type = "LoadBalancer", ports = [{ port = 443 }], loadBalancerIP = "192.0.2.${each.value}" }
  }
}

module "web" {
  for_each    = var.hosts
  source      = "MODULE"
  resource    = kubernetes_manifest.web[each.key]
  address     = "ip"
  timeout     = var.timeout
  provisioner = var.provisioner
  cluster     = { token = var.token }
}

output "a" { value = module.web["a"].ip }
output "b" { value = module.web["b"].ip }
`

func TestModuleUnderForEach(t *testing.T) {
	forEachBinary(t, func(t *testing.T, p *labtest.Project) {
		p.Balance(late(firstIP))
		useHCL(p, twoServices)
		p.Write("import.tf", `resource "terraform_data" "imported" {}`)
		p.InitAndKeepProviders()
		p.Terraform("import", "terraform_data.imported", "id")
		labtest.Lacks(t, p.Apply(), "subject", "output suppressed")
		labtest.Equal(t, "a", p.Output("a").Str, firstIP)
		labtest.Equal(t, "another timeout and credential", p.Plan("-var=timeout=1h", "-var=token=admin"), nil)
		onlyA := func(action string, args ...string) {
			changes := p.Plan(args...)
			labtest.Equal(t, args[0], changes.OfUser(), labtest.Changes{`kubernetes_manifest.web["a"]`: action, "output.a": "update"})
		}
		onlyA("update", "-var=hosts={a=81,b=80}")
		onlyA("replace", `-replace=kubernetes_manifest.web["a"]`)

		p.Object(lab.Service, "a").Assign()
		labtest.Contains(t, p.Fails("plan"), "/a has no IP address")
		p.Destroy()
	})
}

func TestModuleWithoutProvisioner(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	useHCL(p, twoServices)
	p.Set("provisioner", "false")
	p.InitAndKeepProviders()
	printed := p.Fails("apply", "-auto-approve", "-var=timeout=1s")
	labtest.Contains(t, printed, "has no IP address after 1s")
	labtest.Lacks(t, printed, "local-exec")
	labtest.Equal(t, "tainted", p.Tainted(), nil)
	labtest.Equal(t, "the Service's planned change", p.Plan()[`kubernetes_manifest.web["a"]`], "")
	p.Balance(late(firstIP))
	p.Apply()
	labtest.Equal(t, "a", p.Output("a").Str, firstIP)
	p.MustBeSettled()
}

func TestModuleAloneHasTypedOutputs(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	p.Widget("db", `{"ips": ["127.0.0.1"], "ip": "text", "port": 5432, "conditions": [{"type": "Ready", "status": "True"}]}`).
		Patch(`{"metadata": {"labels": {"app": "db"}}}`)
	p.Env = append(p.Env, "KUBE_CONFIG_PATH=")
	p.Set("config", p.Lab.Kubeconfig)
	p.Set("port", p.Lab.URL[len("https://127.0.0.1:"):])
	useHCL(p, `
variable "namespace" {}
variable "config" {}
variable "port" {}
module "db" {
  source           = "MODULE"
  kind             = "Widget"
  api_version      = "example.com/v1"
  namespace        = var.namespace
  selector         = "app=db"
  address_path     = "status.ips"
  scope            = "Private"
  fields           = { ip = "status.ip", status = "status.port", error = "status.error" }
  match            = { ip = "^te" }
  fail             = { error = "*" }
  condition        = "Ready"
  fail_condition   = "Failed=True, Stalled"
  check_generation = false
  resolve          = true
  settle           = "100ms"
  probe            = "tcp://{address}:${var.port}"
  timeout          = 30
  cluster          = { config_paths = [var.config, var.config], exec = { api_version = "client.authentication.k8s.io/v1", command = "unused", args = [1] }, region = "unrelated" }
}
output "all" { value = module.db }
`)
	p.Init()
	p.Apply()
	labtest.Equal(t, "outputs", p.Output("all").Get("{ip,ips,cidrs,ipv6,ipv6s,hostname,name,fields,status.port}").Value(), gjson.Parse(`{
		"ip": "127.0.0.1", "ips": ["127.0.0.1"], "cidrs": ["127.0.0.1/32"], "ipv6": null, "ipv6s": null, "hostname": null, "name": "db",
		"fields": {"ip": "text", "status": "5432", "error": null}, "port": 5432}`).Value())
	labtest.Equal(t, "the type of a list that is null", p.State().Get("outputs.all.type.1.ipv6s|@ugly").Raw, `["list","string"]`)
	p.MustBeSettled()
}

func TestModuleTakesSensitiveAndUnknownValues(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	p.Balance(late(firstIP))
	p.Set("host", p.Lab.URL)
	useHCL(p, `
variable "namespace" {}
variable "host" {}
resource "terraform_data" "cluster" { input = var.host }
resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = var.namespace }
    spec       = { type = "LoadBalancer", ports = [{ port = 443 }], selector = { secret = sensitive("hidden"), late = terraform_data.cluster.id } }
  }
}
module "web" {
  source   = "MODULE"
  resource = kubernetes_manifest.web
  address  = "ip"
  cluster  = { host = terraform_data.cluster.output, token = "subject", insecure = true }
}
output "ip" { value = module.web.ip }
`)
	p.InitAndKeepProviders()
	labtest.Lacks(t, p.Apply(), "subject", "output suppressed")
	labtest.Equal(t, "ip", p.Output("ip").Str, firstIP)
	p.MustBeSettled()
}

func TestModuleRefusesWrongVariables(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	useHCL(p, `
module "a" {
  source    = "MODULE"
  address   = "v4"
  scope     = "world"
  timeout   = "soon"
  condition = "Ready=Ture"
  probe     = "{address}:80"
  resolver  = "192.0.2.53:53"
}
module "c" {
  source = "MODULE"
  fields = { url = null }
}
module "d" {
  source = "MODULE"
  match  = { url = "x" }
}
`)
	p.Init()
	labtest.Contains(t, p.Fails("plan"), "kind: is required", "name or selector is required", "address: ", "scope: ", "timeout: ", "condition: ", "probe: ", "resolver: needs resolve",
		"field.url: needs a path", "match.url: needs field.url")
	useHCL(p, `
module "a" {
  source   = "MODULE"
  resource = { metadata = [{ name = "web" }] }
}`)
	labtest.Contains(t, p.Fails("plan"), "one whole kubernetes_manifest")
}

func TestModuleIsValid(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	labtest.Must(t, os.CopyFS(p.Dir, os.DirFS("../../modules/status")))
	p.Init()
	labtest.Contains(t, p.Terraform("validate"), "The configuration is valid.")
}

func TestModuleTakesTypedNullsAndRefusesASlipInItsCluster(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	p.Service("web", firstIP)
	useHCL(p, `
variable "namespace" {}
variable "cluster" {
  type = object({
    config_paths = optional(list(string))
    insecure     = optional(bool)
    exec         = optional(object({ api_version = string, command = string, args = optional(list(string)), env = optional(map(string)) }))
  })
  default = null
}
variable "slip" {
  type    = any
  default = null
}
module "web" {
  source    = "MODULE"
  kind      = "Service"
  namespace = var.namespace
  name      = "web"
  cluster   = [var.cluster, var.slip][var.slip == null ? 0 : 1]
}
`)
	p.Init()
	p.Apply()
	for _, cluster := range []string{"{}", `{exec={api_version="client.authentication.k8s.io/v1",command="unused"}}`} {
		labtest.Equal(t, cluster, p.Plan("-var=cluster="+cluster), nil)
	}
	labtest.Contains(t, p.Fails("plan", `-var=slip={context="prod"}`), "has no attribute context; did you mean config_context?")
}
