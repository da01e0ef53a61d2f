package e2e

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// The module and the constructs call one inner module, so most tests of later plans run on only one of them.

// waitCase is a wait for the IP of Service web. Its edits are Terraform variables: scheme, owner, tier, chart and config.
type waitCase struct {
	// managed creates the Service with a manifest, and helm with a release, whose Deployment is then awaited too.
	// With neither, the wait comes after terraform_data.chart, with the scheme as its trigger.
	managed, helm bool
	// selector finds the Service by its labels.
	selector      string
	probe         string
	noProvisioner bool
	// newCluster takes the kubeconfig from a resource, as for a cluster made in the same apply.
	newCluster  bool
	moveTimeout time.Duration
}

// sharedHCL has terraform_data.rule, which stands for any resource that is replaced when its input is unknown.
const sharedHCL = `
variable "namespace" {}
variable "scheme" { default = "internet-facing" }
variable "owner" { default = "a" }
variable "tier" { default = "a" }
variable "chart" { default = "1" }
variable "config" { default = "" }
resource "terraform_data" "tier" { input = var.tier }
resource "terraform_data" "cluster" { input = var.config }
resource "terraform_data" "rule" { triggers_replace = local.ip }
output "ip" { value = local.ip }
`

// maker returns the type and the attributes of the resource called chart.
func (c waitCase) maker() (string, map[string]any) {
	if c.helm {
		return "helm_release", map[string]any{
			"name": "web", "namespace": "${var.namespace}", "chart": filepath.Join(lab.Root(), "dev/e2e/testdata/web-chart"), "wait": false,
			"values": []string{`${yamlencode({scheme = var.scheme, image = "web:${var.chart}"})}`},
		}
	}
	return "terraform_data", map[string]any{"input": "${var.chart}"}
}

func (c waitCase) hold() time.Duration { return cmp.Or(c.moveTimeout, time.Minute) }

func (c waitCase) writeHCL(t *testing.T, p *labtest.Project) {
	makerType, attributes := c.maker()
	resources, arguments := "", `
  kind      = "Service"
  namespace = var.namespace
  after     = `+makerType+`.chart
  `+map[bool]string{true: `name = "web"`, false: fmt.Sprintf("selector = %q", c.selector)}[c.selector == ""]
	switch {
	case c.managed:
		resources, arguments = `
resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = var.namespace, annotations = { "`+lab.SchemeAnnotation+`" = var.scheme, owner = var.owner } }
    spec       = { type = "LoadBalancer", ports = [{ port = 443 }], selector = { tier = terraform_data.tier.output } }
  }
}`, "resource = kubernetes_manifest.web"
	case c.helm:
		resources = `
module "rollout" {
  source    = "MODULE"
  kind      = "Deployment"
  namespace = var.namespace
  name      = "web"
  ready     = true
  after     = helm_release.chart
}
resource "terraform_data" "announce" {
  input      = var.chart
  depends_on = [module.rollout]
}`
	default:
		arguments += "\ntriggers = var.scheme"
	}
	if !c.managed {
		writeJSON(t, p, "chart.tf.json", map[string]any{"resource": map[string]any{makerType: map[string]any{"chart": attributes}}})
	}
	if c.probe != "" {
		arguments += fmt.Sprintf("\nprobe = %q", c.probe)
	}
	if c.newCluster {
		arguments += "\ncluster = { config_path = terraform_data.cluster.output }"
	}
	useHCL(p, fmt.Sprintf(`%s
module "web" {
  source       = "MODULE"
  address      = "ip"
  move_timeout = %q
  provisioner  = %t
  %s
}
locals { ip = module.web.ip }
`, resources, c.hold(), !c.noProvisioner, arguments))
}

func token(expression string) string {
	return *cdktf.Token_AsString(cdktf.Token_AsAny("${"+expression+"}"), nil)
}

func newResource(stack cdktf.TerraformStack, resourceType, id string, attributes map[string]any, dependsOn ...cdktf.ITerraformDependable) cdktf.TerraformResource {
	resource := cdktf.NewTerraformResource(stack, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: &resourceType, DependsOn: &dependsOn})
	for name, value := range attributes {
		resource.AddOverride(&name, value)
	}
	return resource
}

func (c waitCase) writeStack(t *testing.T, p *labtest.Project) {
	program := labtest.Program(t)
	synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
		if c.newCluster {
			cluster = kube.NewCluster(stack, "new", &kube.ClusterProps{Program: program, ConfigPath: token("terraform_data.cluster.output")})
		}
		wait := kube.Wait{MoveTimeout: c.hold(), Probe: c.probe, NoProvisioner: c.noProvisioner}
		if c.managed {
			cdktf.NewTerraformLocal(stack, new("ip"), kube.NewLoadBalancer(stack, "web", &kube.LoadBalancerProps{
				Cluster: cluster, Name: "web", Namespace: p.Name, Ports: []kube.Port{{Port: 443}}, Wait: wait,
				Annotations: map[string]string{lab.SchemeAnnotation: token("var.scheme"), "owner": token("var.owner")},
				Selector:    map[string]string{"tier": token("terraform_data.tier.output")},
			}).Ip())
			return
		}
		makerType, attributes := c.maker()
		after := []cdktf.ITerraformDependable{newResource(stack, makerType, "chart", attributes)}
		if c.helm {
			rollout := kube.NewStatus(stack, "rollout", &kube.StatusProps{Cluster: cluster, Kind: "Deployment", Namespace: p.Name, Name: "web", After: after, Wait: kube.Wait{Ready: true}})
			newResource(stack, "terraform_data", "announce", map[string]any{"input": "${var.chart}"}, rollout)
		} else {
			wait.Triggers = token("var.scheme")
		}
		props := &kube.StatusProps{Cluster: cluster, Kind: "Service", Namespace: p.Name, Selector: c.selector, After: after, Wait: wait}
		if c.selector == "" {
			props.Name = "web"
		}
		cdktf.NewTerraformLocal(stack, new("ip"), kube.NewStatus(stack, "web", props).Ip())
	})
}

// pairing is one form of a wait, "module" or "constructs", on one engine.
type pairing struct{ form, binary string }

func (p pairing) String() string { return p.form + "/" + p.binary }

var (
	moduleOnTerraform, moduleOnTofu         = pairing{"module", "terraform"}, pairing{"module", "tofu"}
	constructsOnTerraform, constructsOnTofu = pairing{"constructs", "terraform"}, pairing{"constructs", "tofu"}
)

// on runs a test for each of the pairings, all at once.
func on(t *testing.T, pairs []pairing, test func(t *testing.T, pair pairing)) {
	t.Parallel()
	for _, pair := range pairs {
		t.Run(pair.String(), func(t *testing.T) {
			t.Parallel()
			test(t, pair)
		})
	}
}

// project returns an initialised project with the case in that form.
func (c waitCase) project(t *testing.T, pair pairing) *labtest.Project {
	p := labtest.NewProject(t)
	p.Binary = pair.binary
	p.Write("shared.tf", sharedHCL)
	if pair.form == "module" {
		c.writeHCL(t, p)
	} else {
		c.writeStack(t, p)
	}
	if c.newCluster {
		p.Init()
	} else {
		p.InitAndKeepProviders()
	}
	return p
}

func (c waitCase) run(t *testing.T, test func(t *testing.T, p *labtest.Project), pairs ...pairing) {
	on(t, pairs, func(t *testing.T, pair pairing) { test(t, c.project(t, pair)) })
}

// onceWatched plays a controller that acts only when a wait has begun to watch, so a wait that does not hold misses it.
func onceWatched(t *testing.T, p *labtest.Project, kind lab.Kind, act func() error) {
	watches := func() int {
		requests, _ := p.Lab.Requests("", p.Name)
		return strings.Count(strings.Join(requests, "\n"), "watch "+kind.Plural)
	}
	before, done := watches(), make(chan struct{})
	t.Cleanup(func() { <-done })
	go func() {
		defer close(done)
		for ; watches() == before; time.Sleep(300 * time.Millisecond) {
			if t.Context().Err() != nil {
				return
			}
		}
		if err := act(); err != nil {
			t.Error(err)
		}
	}()
}

func movesOnceWatched(t *testing.T, p *labtest.Project, address string) {
	onceWatched(t, p, lab.Service, func() error { return p.Lab.Assign(lab.Service, p.Name, "web", address) })
}
