package kube_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/synthtest"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestTwoConstructsCannotCreateOneObject(t *testing.T) {
	for name, c := range map[string]struct {
		add     func(cdktf.TerraformStack, *kube.Cluster)
		clashes bool
	}{
		"the same": {func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			kube.NewLoadBalancer(stack, "second", &kube.LoadBalancerProps{Cluster: cluster, Name: "web", Namespace: "default", Ports: []kube.Port{{Port: 80}}})
		}, true},
		"another namespace": {func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			kube.NewManifest(stack, "second", &kube.ManifestProps{Cluster: cluster, YAML: serviceYAML, Namespace: "other"})
		}, false},
		"another group": {func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			kube.NewManifest(stack, "second", &kube.ManifestProps{Cluster: cluster, YAML: strings.Replace(serviceYAML, "v1", "serving.knative.dev/v1", 1)})
		}, false},
		"another cluster": {func(stack cdktf.TerraformStack, _ *kube.Cluster) {
			kube.NewManifest(stack, "second", &kube.ManifestProps{Cluster: kube.NewCluster(stack, "other", nil), YAML: serviceYAML})
		}, false},
		"a count": {func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			kube.NewManifest(stack, "second", &kube.ManifestProps{Cluster: cluster, YAML: serviceYAML}).Resource().AddOverride(new("count"), 0)
		}, false},
	} {
		stack := synthtest.NewStack()
		cluster := kube.NewCluster(stack, "cluster", nil)
		kube.NewManifest(stack, "first", &kube.ManifestProps{Cluster: cluster, YAML: serviceYAML})
		c.add(stack, cluster)
		if problems := synthtest.Problems(stack); c.clashes {
			labtest.Contains(t, problems, "test/second: clashes with test/first: both create Service default/web")
		} else {
			labtest.Equal(t, name, problems, "")
		}
	}
}

func TestKubeconfigTextIsRefusedUnprinted(t *testing.T) {
	stack := synthtest.NewStack()
	kube.NewCluster(stack, "yaml", &kube.ClusterProps{ConfigPath: "users:\n- user: {token: hunter2}"})
	kube.NewCluster(stack, "json", &kube.ClusterProps{ConfigPaths: []string{"~/a", `{"users": [{"user": {"token": "hunter2"}}]}`}})
	kube.NewCluster(stack, "path", &kube.ClusterProps{ConfigPath: "~/.kube/config\r\n"})
	problems := synthtest.Problems(stack)
	labtest.Contains(t, problems, "test/yaml: ConfigPath: must be a file's path", "test/json: ConfigPaths: each must be a file's path")
	labtest.Lacks(t, problems, "hunter2", "test/path")
}

func TestBareNumbersGetAWarning(t *testing.T) {
	out := t.TempDir()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &out})
	stack := cdktf.NewTerraformStack(app, new("test"))
	kube.NewStatus(stack, "web", &kube.StatusProps{
		Cluster: kube.NewCluster(stack, "cluster", &kube.ClusterProps{Program: "kubestatus"}), Kind: "svc", Name: "web",
		Wait: kube.Wait{Timeout: 300, MoveTimeout: 60},
	})
	kube.NewStatus(stack, "settled", &kube.StatusProps{Cluster: kube.NewCluster(stack, "own", &kube.ClusterProps{Program: "kubestatus"}), Kind: "svc", Name: "web", Wait: kube.Wait{Settle: time.Millisecond}})
	app.Synth()
	report, err := os.ReadFile(filepath.Join(out, "manifest.json"))
	labtest.Must(t, err)
	labtest.Contains(t, string(report), "@cdktf/warn", "Wait.Timeout: 300 is a number of nanoseconds; for seconds, write 300 * time.Second", "Wait.MoveTimeout: 60 is")
	labtest.Lacks(t, string(report), "Wait.Settle")
}

func TestWhatMayWorkIsNotRefused(t *testing.T) {
	stack := synthtest.NewStack()
	cluster := kube.NewCluster(stack, "cluster", nil)
	kube.NewStatus(stack, "node", &kube.StatusProps{Cluster: cluster, Kind: "no", Name: "A"}).Ip()
	kube.NewStatus(stack, "custom", &kube.StatusProps{Cluster: cluster, Kind: "ConfigMap.example.com", Name: "a"}).Ip()
	kube.NewManifest(stack, "path", &kube.ManifestProps{Cluster: cluster, YAML: settingsYAML, Wait: kube.Wait{AddressPath: "data.ip"}}).Ip()
	kube.NewManifest(stack, "role", &kube.ManifestProps{Cluster: cluster, YAML: "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: 'app:Read_only'}}"})
	kube.NewLoadBalancer(stack, "dns", &kube.LoadBalancerProps{Cluster: cluster, Name: "1dns", Ports: []kube.Port{{Port: 53}, {Port: 53, Protocol: kube.ProtocolUDP}}})
	labtest.Equal(t, "problems", synthtest.Problems(stack), "")
}
