package e2e

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// withEnv returns the same project with more variables.
func withEnv(p *labtest.Project, env ...string) *labtest.Project {
	changed := *p
	changed.Env = append(append([]string{}, p.Env...), env...)
	return &changed
}

// withExpiredToken puts it in a kubeconfig, since the oldest provider prefers KUBE_TOKEN to a token in its own block.
func withExpiredToken(t *testing.T, p *labtest.Project) *labtest.Project {
	return withEnv(p, "KUBE_CONFIG_PATH="+labtest.WriteFile(t, p.Dir, "expired-kubeconfig", p.Lab.KubeconfigText(p.Lab.URL, "expired")))
}

func TestUnreadableClusterFailsThePlanButNotTheDestroy(t *testing.T) {
	waitCase{}.run(t, func(t *testing.T, p *labtest.Project) {
		p.Service("web", firstIP)
		p.Apply()
		before := len(p.Requests())
		p.MustBeSettled()
		labtest.Equal(t, "the requests of a steady plan", p.Requests()[before:], []string{"list services"})

		for _, edit := range []string{"-var=scheme=internet-facing", "-var=scheme=internal"} {
			printed := withExpiredToken(t, p).Fails("apply", "-auto-approve", edit)
			labtest.Contains(t, printed, "rejected the credentials", "-target")
			labtest.Lacks(t, printed, "Destroying")
		}
		withoutKubeconfig := withEnv(p, "KUBE_CONFIG_PATH="+filepath.Join(p.Dir, "absent"))
		labtest.Contains(t, withoutKubeconfig.Fails("plan"), "does not exist")
		withoutKubeconfig.Destroy()
	}, moduleOnTofu, constructsOnTerraform)
}

func TestWaitThatIsAdoptedBesideAnEditKeepsTheRule(t *testing.T) {
	waitCase{managed: true}.run(t, func(t *testing.T, p *labtest.Project) {
		first := p.Read("main.tf")
		edit := func(pattern, text string) {
			p.Write("main.tf", regexp.MustCompile(pattern).ReplaceAllString(first, text))
		}
		p.Balance(lab.Outcome{Addresses: []string{firstIP}})
		p.Apply()
		// After an update, Terraform also owns the server's defaults, and what a webhook has added.
		p.Object(lab.Service, "web").Patch(`{"metadata": {"annotations": {"metallb.io/address-pool": "a"}}}`)
		edit(`ports =`, `publishNotReadyAddresses = true, ports =`)
		p.Apply()
		p.Run(p.Binary, "state", "rm", "module.web")

		for removed, want := range map[string]string{`^$`: "", `"[^"]*-scheme" = var.scheme,`: "replace", `, annotations = {.*?}`: "replace"} {
			edit(removed, "")
			labtest.Equal(t, "the rule's change without "+removed, p.Plan()["terraform_data.rule"], want)
		}
		edit(`address +=`, "cluster = { config_context = \"misspelt\" }\naddress =")
		printed := p.Fails("apply", "-auto-approve")
		labtest.Contains(t, printed, `no context "misspelt"`)
		labtest.Lacks(t, printed, "Destroying")
	}, moduleOnTerraform)
}

func TestLostValueFailsThePlanUnlessAChangeMayBringIt(t *testing.T) {
	waitCase{}.run(t, func(t *testing.T, p *labtest.Project) {
		service := p.Service("web", firstIP)
		p.Apply()
		p.Write("import.tf", `resource "terraform_data" "imported" {}`)
		p.Terraform("import", "terraform_data.imported", "id")
		labtest.Equal(t, "ip after an import", p.Output("ip").Str, firstIP)
		service.Assign()
		printed := p.Fails("apply", "-auto-approve")
		labtest.Contains(t, printed, "web has no IP address", "allow_unknown")
		labtest.Lacks(t, printed, "Destroying")
		printed = p.Terraform("plan", "-var=chart=2")
		labtest.Contains(t, printed, "web has no IP address", "terraform_data.rule must be replaced")
		labtest.Lacks(t, printed, "selector", "timeout")
		labtest.Contains(t, p.Fails("plan", "-refresh-only"), "web has no IP address")
		p.Write("import.tf", `resource "terraform_data" "second" {}`)
		labtest.Contains(t, p.Fails("import", "terraform_data.second", "id"), "web has no IP address")
		p.Destroy()
	}, moduleOnTerraform, moduleOnTofu)
}

func TestEditsWithTheRealServiceController(t *testing.T) {
	waitCase{managed: true, moveTimeout: 6 * time.Second}.run(t, func(t *testing.T, p *labtest.Project) {
		p.ServiceController(2 * time.Second)
		p.Apply()
		labtest.Equal(t, "harmless edits, one of them unknown", p.Plan("-var=owner=b", "-var=tier=b").WithoutChecks(),
			labtest.Changes{"kubernetes_manifest.web": "update", "terraform_data.tier": "update"})

		for range 2 {
			labtest.Contains(t, withEnv(p, "KUBESTATUS_TIMEOUT=8s").Fails("apply", "-auto-approve", "-var=scheme=wrong"),
				"and a later warning (SyncLoadBalancerFailed)")
		}
		p.Set("scheme", "internal")
		p.Apply()
		labtest.Equal(t, "ip", p.Output("ip").Str, lab.CloudPrivateIP)
		p.MustBeSettled()
		labtest.Equal(t, "the rule at a replacement", p.Plan("-replace=kubernetes_manifest.web")["terraform_data.rule"], "replace")
	}, constructsOnTofu)
}

func TestProbeNeverDelaysAPlanOrADestroy(t *testing.T) {
	var healthy atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		if !healthy.Load() {
			t.Errorf("%s was probed outside an apply", request.URL)
			writer.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	waitCase{managed: true, noProvisioner: true, probe: server.URL}.run(t, func(t *testing.T, p *labtest.Project) {
		p.Balance(late(firstIP))
		healthy.Store(true)
		p.Apply()
		healthy.Store(false)
		labtest.Equal(t, "an edit that cannot move the address", p.Plan("-var=owner=b"), labtest.Changes{"kubernetes_manifest.web": "update"})
		p.MustBeSettled()
		p.Destroy()
	}, constructsOnTerraform)
}

func TestReadProbesAgainAfterTheGate(t *testing.T) {
	t.Parallel()
	var probes atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, _ *http.Request) {
		if probes.Add(1) > 1 {
			writer.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	p := withEnv(waitCase{probe: server.URL}.project(t, moduleOnTerraform), "KUBESTATUS_TIMEOUT=0")
	p.Service("web", firstIP)
	labtest.Contains(t, p.Fails("apply", "-auto-approve"), "does not pass the probe")
	labtest.Equal(t, "tainted, as a gate that had failed would be", p.Tainted(), nil)
}

func TestNewClusterNeedNotAnswerAtPlan(t *testing.T) {
	waitCase{newCluster: true}.run(t, func(t *testing.T, p *labtest.Project) {
		p.Service("web", firstIP)
		for _, name := range []string{"first", "replaced"} {
			config := filepath.Join(p.Dir, name)
			p.Terraform("plan", "-var=config="+config, "-out=plan")
			p.Write(name, p.Lab.KubeconfigText(p.Lab.URL, lab.Subject))
			p.Apply("plan")
			labtest.Equal(t, "ip", p.Output("ip").Str, firstIP)
		}
	}, moduleOnTerraform, constructsOnTofu)
}

func TestFirstApplyThatMayBringTheRoleGoesOnToTheGate(t *testing.T) {
	waitCase{}.run(t, func(t *testing.T, p *labtest.Project) {
		p.Service("web", firstIP)
		withEnv(p, "KUBE_TOKEN="+lab.Reader).Terraform("plan", "-out=plan")
		p.Apply("plan")
		labtest.Equal(t, "ip", p.Output("ip").Str, firstIP)
		p.MustBeSettled()
	}, moduleOnTerraform)
}

func TestSecurityGroupRuleSurvivesAnExpiredTokenAndFollowsAnEdit(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	aws := newAWS(t, p.Lab)
	p.Env = append(p.Env, aws.Env()...)
	group := aws.NewSecurityGroup()
	p.ServiceController(2 * time.Second)
	waitCase{managed: true}.writeHCL(t, p)
	p.Write("shared.tf", sharedHCL+`
resource "aws_security_group_rule" "web" {
  security_group_id = "`+group+`"
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_blocks       = module.web.cidrs
}
# The provider keeps a working token, so only the module's is rejected.
provider "kubernetes" { token = "subject" }
`)
	p.InitAndKeepProviders()
	p.Apply()
	labtest.Contains(t, withExpiredToken(t, p).Fails("apply", "-auto-approve"), "web could not be read: the server rejected the credentials")
	labtest.Equal(t, "after an expired token", aws.Ingress(group), []string{"tcp 5432-5432 " + lab.CloudPublicIP + "/32"})
	p.Apply("-var=scheme=internal")
	labtest.Equal(t, "after an edit", aws.Ingress(group), []string{"tcp 5432-5432 " + lab.CloudPrivateIP + "/32"})
}
