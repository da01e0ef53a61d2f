package e2e

import (
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func recordStack(p *labtest.Project, wait kube.Wait) func(cdktf.TerraformStack, *kube.Cluster) {
	return func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
		addEmptyBlock(stack, "provider.dns.update")
		lb := kube.NewLoadBalancer(stack, "lb", &kube.LoadBalancerProps{
			Cluster: cluster, Name: "web", Namespace: p.Name, Ports: []kube.Port{{Port: 443}}, Wait: wait,
		})
		dns.NewRecord(stack, "www", &dns.RecordProps{Zone: dns.RFC2136{Zone: zoneOf(p)}, Name: "www", Target: lb})
	}
}

// forEachBinary runs a test with Terraform and with OpenTofu.
func forEachBinary(t *testing.T, test func(t *testing.T, p *labtest.Project)) {
	t.Parallel()
	for _, binary := range []string{"terraform", "tofu"} {
		t.Run(binary, func(t *testing.T) {
			t.Parallel()
			p := labtest.NewProject(t)
			p.Binary = binary
			test(t, p)
		})
	}
}

func TestRecordFollowsTheBalancer(t *testing.T) {
	forEachBinary(t, func(t *testing.T, p *labtest.Project) {
		service := p.Object(lab.Service, "web")
		p.Balance(lab.Outcome{Delay: 3 * time.Second, Addresses: []string{firstIP}})
		synth(t, p, recordStack(p, kube.Wait{}))
		p.Init()
		p.Apply()
		labtest.Equal(t, "the record after one apply", lookUp(t, p, "A"), []string{firstIP})
		p.MustBeSettled()

		service.Assign(secondIP)
		labtest.Equal(t, "a new address", p.ApplyChanges().WithoutChecks(), labtest.Changes{"dns_a_record_set.www": "update"})
		labtest.Equal(t, "the record after a new address", lookUp(t, p, "A"), []string{secondIP})

		service.Assign()
		labtest.Contains(t, p.Fails("apply", "-auto-approve"), "has no IPv4 address")
		labtest.Equal(t, "the record after the address is lost", lookUp(t, p, "A"), []string{secondIP})

		p.Destroy()
		labtest.Equal(t, "the record after destroy", lookUp(t, p, "A"), nil)
		labtest.Equal(t, "the Service exists", service.Exists(), false)
	})
}

func TestFailedWaitHarmsNothing(t *testing.T) {
	t.Parallel()
	for name, noProvisioner := range map[string]bool{"provisioner": false, "no provisioner": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := labtest.NewProject(t)
			p.Balance(lab.Outcome{Warning: "quota IN_USE_ADDRESSES exceeded"})
			synth(t, p, recordStack(p, kube.Wait{Timeout: 3 * time.Second, NoProvisioner: noProvisioner}))
			p.InitAndKeepProviders()
			printed := p.Fails("apply", "-auto-approve")
			labtest.Contains(t, printed, "has no IPv4 address after 3s", "SyncLoadBalancerFailed", "quota IN_USE_ADDRESSES exceeded")
			if noProvisioner {
				labtest.Lacks(t, printed, "local-exec")
				labtest.Equal(t, "tainted", p.Tainted(), nil)
			} else {
				labtest.Contains(t, printed, "(local-exec): Waiting: Service "+p.Name+"/web has no IPv4 address")
				labtest.Equal(t, "tainted", p.Tainted(), []string{"terraform_data"})
			}

			// With the default timeout, a plan or a destroy that waited would outlast the command's limit.
			synth(t, p, recordStack(p, kube.Wait{NoProvisioner: noProvisioner}))
			labtest.Equal(t, "the Service's planned change", p.Plan()["kubernetes_manifest.lb"], "")
			p.Destroy()
			labtest.Equal(t, "the Service exists", p.Object(lab.Service, "web").Exists(), false)
		})
	}
}

func TestLostAddressDoesNotBlockDestroy(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	p.Balance(late(firstIP))
	synth(t, p, recordStack(p, kube.Wait{Settle: time.Second}))
	p.InitAndKeepProviders()
	p.Apply()
	synth(t, p, recordStack(p, kube.Wait{Settle: time.Second, Timeout: time.Hour}))
	p.MustBeSettled()
	p.Object(lab.Service, "web").Assign()
	p.Destroy()
	labtest.Equal(t, "the record after destroy", lookUp(t, p, "A"), nil)
}

func TestTwoClustersInOneStack(t *testing.T) {
	t.Parallel()
	p, other := labtest.NewProject(t), labtest.NewLab(t)
	_, err := other.Call("POST", "/api/v1/namespaces", map[string]any{"metadata": map[string]string{"name": p.Name}})
	labtest.Must(t, err)
	p.Balance(late(firstIP))
	defer other.Balance(p.Name, late(secondIP))()
	client := other.Keys
	// The first cluster must not lend the second its kubeconfig.
	p.Env = append(p.Env, "KUBE_CONFIG_PATH=")
	program := labtest.Program(t)
	synth(t, p, func(stack cdktf.TerraformStack, _ *kube.Cluster) {
		for name, props := range map[string]*kube.ClusterProps{
			"east": {ConfigPaths: []string{p.Lab.Kubeconfig}, ConfigContext: "lab"},
			"west": {Host: other.URL, ClusterCACertificate: other.Keys.Certificate, ClientCertificate: client.Certificate, ClientKey: client.Key},
		} {
			props.Program = program
			output(stack, name+"_ip", kube.NewLoadBalancer(stack, name+"-lb", &kube.LoadBalancerProps{
				Cluster: kube.NewCluster(stack, name, props), Name: "web", Namespace: p.Name, Ports: []kube.Port{{Port: 80}},
			}).Ip())
		}
	})
	p.Init()
	labtest.Lacks(t, p.Apply(), "PRIVATE KEY", "output suppressed")
	labtest.Equal(t, "addresses", []string{p.Output("east_ip").Str, p.Output("west_ip").Str}, []string{firstIP, secondIP})
}
