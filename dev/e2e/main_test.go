package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestMain(m *testing.M) { labtest.Main(m) }

const (
	firstIP  = "192.0.2.10"
	secondIP = "192.0.2.20"
	ipv6     = "2001:db8::10"
	nlbHost  = "k8s-web-api-0123456789-0123456789abcdef.elb.eu-west-1.amazonaws.com"
	albHost  = "k8s-web-app-0123456789-111222333.eu-west-1.elb.amazonaws.com"
	// The alias zones of eu-west-1, from AWS's list of Elastic Load Balancing endpoints.
	nlbZone = "Z2IFOLAFXWLO4F"
	albZone = "Z32O12XQLNTSW2"
)

// late is a controller that is slower than the first read would be.
func late(addresses ...string) lab.Outcome {
	return lab.Outcome{Delay: time.Second, Addresses: addresses}
}

// jsii serves one goroutine at a time.
var jsiiMutex sync.Mutex

// synth writes the stack that build makes into the project.
func synth(t *testing.T, p *labtest.Project, build func(stack cdktf.TerraformStack, cluster *kube.Cluster)) {
	t.Helper()
	useStack(t, p, synthesized(t, build))
}

func synthesized(t *testing.T, build func(stack cdktf.TerraformStack, cluster *kube.Cluster)) string {
	program := labtest.Program(t)
	jsiiMutex.Lock()
	defer jsiiMutex.Unlock()
	stack := cdktf.NewTerraformStack(cdktf.Testing_App(nil), new("test"))
	build(stack, kube.NewCluster(stack, "cluster", &kube.ClusterProps{Program: program}))
	return *cdktf.Testing_Synth(stack, new(true))
}

// useStack drops the backend, so that the state is in the project.
func useStack(t *testing.T, p *labtest.Project, text string) {
	t.Helper()
	var stack map[string]any
	labtest.Must(t, json.Unmarshal([]byte(text), &stack))
	delete(stack["terraform"].(map[string]any), "backend")
	writeJSON(t, p, "cdk.tf.json", stack)
	p.AddModulesOfConstructs()
}

func writeJSON(t *testing.T, p *labtest.Project, name string, value any) {
	t.Helper()
	content, err := json.MarshalIndent(value, "", "  ")
	labtest.Must(t, err)
	p.Write(name, string(content))
}

func newBalancer(stack cdktf.TerraformStack, cluster *kube.Cluster, p *labtest.Project, name, revision string) *kube.LoadBalancer {
	return kube.NewLoadBalancer(stack, name, &kube.LoadBalancerProps{
		Cluster: cluster, Name: name, Namespace: p.Name, Ports: []kube.Port{{Port: 443}},
		Selector: map[string]string{"revision": revision},
	})
}

func output(stack cdktf.TerraformStack, name string, value any) {
	cdktf.NewTerraformOutput(stack, &name, &cdktf.TerraformOutputConfig{Value: value})
}

func addEmptyBlock(stack cdktf.TerraformStack, path string) {
	stack.AddOverride(&path, []any{map[string]any{}})
}

func zoneOf(p *labtest.Project) string { return p.Name + ".example.com" }

// lookUp returns the values of www in the project's zone.
func lookUp(t *testing.T, p *labtest.Project, recordType string) []string {
	t.Helper()
	return labtest.Lookup(t, p.Lab.DNS.NameServer, "www."+zoneOf(p), recordType)
}

// useHCL writes a configuration in which MODULE is the path of modules/status.
func useHCL(p *labtest.Project, text string) {
	p.Write("main.tf", strings.ReplaceAll(text, "MODULE", filepath.Join(lab.Root(), "modules", "status")))
}

// mustOnlyUpdate fails unless the changes update that many records and rules in place, and replace nothing but gates.
func mustOnlyUpdate(t *testing.T, changes labtest.Changes, recordsAndRules int) {
	t.Helper()
	updated := 0
	for address, action := range changes {
		switch {
		case strings.Contains(address, "terraform_data."):
		case action != "update":
			t.Errorf("%s is planned for %s", address, action)
		case !strings.HasPrefix(address, "kubernetes_manifest."):
			updated++
		}
	}
	labtest.Equal(t, "records and rules updated", updated, recordsAndRules)
}
