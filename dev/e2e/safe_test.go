package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// These tests are a pipeline that approves every plan, and answers a failure by running again.

func TestRuleOutlivesEveryChangeOfItsWait(t *testing.T) {
	forEachBinary(t, func(t *testing.T, p *labtest.Project) {
		widget := p.Widget("web", `{"ip": "`+firstIP+`", "conditions": [{"type": "Ready", "status": "True"}]}`)
		p.Write("rule.tf", `resource "terraform_data" "rule" { triggers_replace = "`+firstIP+`" }`)
		p.Apply()
		rule := attributeOf(p, "rule", "id")
		p.Write("rule.tf", `resource "terraform_data" "rule" { triggers_replace = local.ip }`)
		wait := kube.Wait{AddressPath: "status.ip", LookOnce: true}
		use := func() {
			synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
				cdktf.NewTerraformLocal(stack, new("ip"), kube.NewStatus(stack, "web", &kube.StatusProps{Cluster: cluster, Kind: "Widget", Namespace: p.Name, Name: "web", Wait: wait}).Ip())
			})
		}
		use()
		p.InitAndKeepProviders()
		labtest.Contains(t, withExpiredToken(t, p).Fails("apply", "-auto-approve"), "rejected the credentials")
		labtest.Contains(t, withEnv(p, "KUBE_CONFIG_PATH=").Fails("apply", "-auto-approve"), "no cluster is configured")
		p.Apply()

		wait.Ready, wait.Triggers, wait.Fields = true, 1, []kube.Field{{Path: "status.url"}}
		use()
		labtest.Contains(t, p.Fails("apply", "-auto-approve"), "has no value at status.url")
		widget.SetStatus(`{"url": "a", "conditions": [{"type": "Ready", "status": "False", "reason": "Restarting"}]}`)
		labtest.Contains(t, p.Fails("apply", "-auto-approve"), "Restarting")
		widget.SetStatus(`{"conditions": [{"type": "Ready", "status": "True"}]}`)
		p.Apply()
		p.MustBeSettled()

		widget.SetStatus(`{"ip": null}`)
		labtest.Contains(t, p.Fails("apply", "-auto-approve"), "has no IP address", "Wait.AllowUnknown")
		labtest.Equal(t, "the rule", attributeOf(p, "rule", "id"), rule)
		wait.AllowUnknown = true
		use()
		labtest.Equal(t, "the rule with AllowUnknown", p.Plan()["terraform_data.rule"], "replace")
	})
}

func TestFailedProbeFailsEachApplyUntilItPasses(t *testing.T) {
	var code atomic.Int64
	code.Store(http.StatusOK)
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, _ *http.Request) { writer.WriteHeader(int(code.Load())) }))
	t.Cleanup(server.Close)
	waitCase{probe: server.URL}.run(t, func(t *testing.T, p *labtest.Project) {
		// With it, Terraform keeps the wait's old note through a failure.
		p.Write("shared_override.tf", "resource \"terraform_data\" \"rule\" {\nlifecycle { create_before_destroy = true }\n}")
		p.Service("web", firstIP)
		p.Apply()
		code.Store(http.StatusServiceUnavailable)
		p.Set("chart", "2")
		for range 3 {
			labtest.Contains(t, withEnv(p, "KUBESTATUS_TIMEOUT=0").Fails("apply", "-auto-approve"), "503")
		}
		code.Store(http.StatusOK)
		labtest.Equal(t, "the apply that passes", p.ApplyChanges().OfUser(), nil)
		p.MustBeSettled()
	}, constructsOnTofu)
}

func TestUpgradeThatWentUncheckedIsCheckedByTheNextApply(t *testing.T) {
	waitCase{helm: true}.run(t, func(t *testing.T, p *labtest.Project) {
		stop := p.Balance(lab.Outcome{Addresses: []string{firstIP}})
		t.Cleanup(rollOutEachDeployment(p))
		p.Apply()
		stop()
		nextSecond()
		p.Set("scheme", "rejected")
		p.Apply("-target=helm_release.chart")
		p.Object(lab.Service, "web").Warn("SyncLoadBalancerFailed", "no such scheme")
		for range 2 {
			labtest.Contains(t, withEnv(p, "KUBESTATUS_TIMEOUT=1s").Fails("apply", "-auto-approve"), "no such scheme")
		}
		movesOnceWatched(t, p, secondIP)
		labtest.Contains(t, p.Fails("apply", "-auto-approve"), "Apply again")
		p.Apply()
		labtest.Equal(t, "ip", p.Output("ip").Str, secondIP)
	}, constructsOnTerraform, constructsOnTofu)
}

// besideHCL ends while a wait is under way, which has Terraform save that wait as if it had passed. OpenTofu saves only
// every 20 s.
const besideHCL = `
resource "terraform_data" "beside" {
  triggers_replace = timestamp()
  provisioner "local-exec" { command = "until test -e waiting; do sleep 0.1; done; sleep %d" }
}`

func killDuringAWait(t *testing.T, p *labtest.Project, args ...string) {
	t.Helper()
	p.Write("beside.tf", fmt.Sprintf(besideHCL, map[string]int{"tofu": 21}[p.Binary]))
	printed, _ := p.Signal(syscall.SIGKILL, func(_, line string) bool {
		if strings.Contains(line, "Waiting: ") {
			p.Write("waiting", "")
		}
		if !strings.Contains(line, "terraform_data.beside: Creation complete") {
			return false
		}
		labtest.Eventually(t, "the state is saved", func() bool { return strings.Contains(p.Read("terraform.tfstate"), `"beside"`) })
		return true
	}, append([]string{"apply", "-auto-approve", "-no-color"}, args...)...)
	labtest.Lacks(t, printed, "Apply complete")
	labtest.Equal(t, "tainted", p.Tainted(), nil)
	p.Write("beside.tf", "")
}

func TestKilledWaitIsNotTakenAsDone(t *testing.T) {
	waitCase{}.run(t, func(t *testing.T, p *labtest.Project) {
		service := p.Service("web")
		killDuringAWait(t, p)
		labtest.Contains(t, withEnv(p, "KUBESTATUS_TIMEOUT=1s").Fails("apply", "-auto-approve"), "has no IP address after 1s")
		service.Assign(firstIP)
		p.Apply()

		p.Set("scheme", "internal")
		p.Run("/bin/rm", "waiting")
		killDuringAWait(t, p)
		movesOnceWatched(t, p, secondIP)
		labtest.Contains(t, p.Fails("apply", "-auto-approve"), "Apply again")
		p.Apply()
		labtest.Equal(t, "ip", p.Output("ip").Str, secondIP)
	}, constructsOnTerraform, constructsOnTofu)
}

// nextSecond is for the times of managedFields, which have whole seconds.
func nextSecond() { time.Sleep(time.Second) }
