package kube_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/internal/synthtest"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestWaitIsAboutTheObjectAsItIsSent(t *testing.T) {
	stack := synthtest.NewStack()
	cluster := kube.NewCluster(stack, "cluster", nil)
	web := kube.NewManifest(stack, "web", &kube.ManifestProps{Cluster: cluster, YAML: serviceYAML})
	web.Ip()
	web.Resource().AddOverride(new("manifest.metadata.namespace"), "staging")
	namespace := kube.NewManifest(stack, "ns", &kube.ManifestProps{Cluster: cluster, YAML: "{apiVersion: v1, kind: Namespace, metadata: {name: other}}"})
	namespace.Resource().AddOverride(new("manifest.metadata.name"), new("staging"))
	labtest.Equal(t, "Namespace()", *web.Namespace(), "staging")
	output := synthtest.JSON(stack)
	labtest.Equal(t, "the namespace that is asked about", queryOf(stack).Get("namespace").Str, "staging")
	labtest.Contains(t, output.Get("resource.kubernetes_manifest.web.depends_on").Raw, "kubernetes_manifest.ns")

	web.Resource().AddOverride(new("manifest.metadata"), "${local.metadata}")
	labtest.Contains(t, queryOf(stack).Raw, "try(kubernetes_manifest.web.manifest.metadata.name,", "try(kubernetes_manifest.web.manifest.metadata.namespace,")
	web.Resource().AddOverride(new("manifest.kind"), "ConfigMap")
	labtest.Contains(t, synthtest.Problems(stack), "test/web: Ip(): no ConfigMap has an address")
}

type visitor struct{ visit func(constructs.IConstruct) }

func (v *visitor) Visit(node constructs.IConstruct) { v.visit(node) }

func TestAnAspectStillCountsAndIsGivenOurOwnTypes(t *testing.T) {
	stack := synthtest.NewStack()
	kube.NewLoadBalancer(stack, "web", &kube.LoadBalancerProps{Cluster: kube.NewCluster(stack, "cluster", nil), Name: "web", Ports: []kube.Port{{Port: 80}}})
	cdktf.Aspects_Of(stack).Add(&visitor{func(node constructs.IConstruct) {
		if lb, ok := node.(*kube.LoadBalancer); ok {
			lb.Hostname()
		}
	}})
	stack.PrepareStack()
	labtest.Equal(t, "address", queryOf(stack).Get("address").Str, "hostname")
}

func TestTwoSynthsGiveTheSameFile(t *testing.T) {
	var files []string
	for range 3 {
		app := cdktf.Testing_App(nil)
		stack := cdktf.NewTerraformStack(app, new("test"))
		cluster := kube.NewCluster(stack, "cluster", &kube.ClusterProps{Program: "kubestatus", Host: "https://a", Token: "t", Insecure: true})
		shop := kube.NewManifests(stack, "shop", &kube.ManifestsProps{Cluster: cluster, YAML: serviceYAML + "\n---\n" + settingsYAML, Ready: true})
		dns.NewRecord(stack, "www", &dns.RecordProps{Zone: dns.Route53{Zone: "example.com", ZoneID: "Z"}, Name: "www", Target: shop.Object("svc", "web")})
		app.Synth()
		content, err := os.ReadFile(filepath.Join(*app.Outdir(), "stacks", "test", "cdk.tf.json"))
		labtest.Must(t, err)
		files = append(files, string(content))
		labtest.Equal(t, "the file", string(content), files[0])
	}
}

func TestSynthRefusesWhatTheProgramWould(t *testing.T) {
	for want, c := range map[string]struct {
		wait kube.Wait
		use  func(*kube.Manifest)
	}{
		"Wait.Settle: 11m0s is longer than the timeout": {wait: kube.Wait{Settle: 11 * time.Minute}},
		"Wait.Settle: 1m0s is longer than the timeout":  {wait: kube.Wait{Settle: time.Minute, Timeout: time.Second}},
		"Wait.Settle: 1s is longer than the timeout":    {wait: kube.Wait{Settle: time.Second, LookOnce: true}},
		"RequireAddresses(): needs an address":          {kube.Wait{Address: "none"}, func(m *kube.Manifest) { m.RequireAddresses(2) }},
		"Wait.MinAddresses: needs an address":           {wait: kube.Wait{MinAddresses: 2}},
	} {
		stack := synthtest.NewStack()
		if m := newService(stack, c.wait); c.use != nil {
			c.use(m)
		}
		labtest.Contains(t, synthtest.Problems(stack), "test/web: "+want)
	}
	stack := synthtest.NewStack()
	kube.NewCluster(stack, "cluster", &kube.ClusterProps{Token: "two\nlines"})
	labtest.Contains(t, synthtest.Problems(stack), "test/cluster: Token: has a line break in it")
}
