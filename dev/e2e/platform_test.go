package e2e

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/firewall"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestManifestsDeployAWholeApp(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	// The app creates this namespace itself, in the last of its files.
	shop := p.Name + "-shop"
	t.Cleanup(p.Lab.Balance(shop, late(firstIP)))
	labtest.WriteFile(t, p.Dir, "k8s/app.yaml", labtest.ReadFile(t, "dev/e2e/testdata/k8s/app.yaml"))
	labtest.WriteFile(t, p.Dir, "k8s/namespace.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: "+shop+"}}")
	// The stand-in for the pods needs the ConfigMap, and is slower than the balancer.
	t.Cleanup(p.Lab.Control(shop, 3*time.Second, []lab.Kind{{APIVersion: "v1", Name: "ConfigMap", Plural: "configmaps"}}, func(lab.Kind, gjson.Result) error {
		if early, _ := p.Lab.DNS.Lookup("www."+zoneOf(p), "A"); len(early) > 0 {
			t.Error("the record was written before the app was ready")
		}
		_, err := p.Lab.Call(http.MethodPatch, lab.Deployment.Collection(shop)+"/web/status",
			`{"status": {"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}}`)
		return err
	}))
	synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
		app := kube.NewManifests(stack, "app", &kube.ManifestsProps{
			Cluster: cluster, Files: []string{filepath.Join(p.Dir, "k8s", "*.yaml")}, Namespace: shop, Ready: true, Wait: kube.Wait{Timeout: time.Minute},
		})
		dns.NewRecord(stack, "www", &dns.RecordProps{
			Zone: dns.RFC2136{Zone: zoneOf(p)}, Name: "www", Target: app.Object("Service", "web"), DependsOn: []cdktf.ITerraformDependable{app},
		})
	})
	p.Init()
	// With one slot, a wait that started before the ConfigMap was created would never end.
	log := p.Apply("-parallelism=1")
	if lastObject := strings.LastIndex(log, "kubernetes_manifest."); lastObject > strings.Index(log, "Provisioning with") {
		t.Errorf("a wait started before the last object was created:\n%s", log)
	}
	labtest.Equal(t, "the record", lookUp(t, p, "A"), []string{firstIP})
	labtest.Equal(t, "waits, for the Namespace, the Deployment and the Service", p.State().Get(`resources.#(name=="gate")#|#`).Int(), 3)
	p.MustBeSettled()
}

// wholePlatform uses each kind of construct once.
func wholePlatform(stack cdktf.TerraformStack, cluster *kube.Cluster, zone dns.Zone, east, west *kube.LoadBalancer) {
	app := kube.NewManifests(stack, "app", &kube.ManifestsProps{
		Cluster: cluster,
		Files:   []string{"k8s/*.yaml"}, // or YAML: text
		Ready:   true,                   // wait until each object is ready
	})
	web := app.Object("Service", "web") // a *kube.Manifest; "namespace/name" tells namesakes apart

	dns.NewRecord(stack, "www", &dns.RecordProps{Zone: zone, Name: "www", Target: web, DependsOn: []cdktf.ITerraformDependable{app}})
	dns.NewRecord(stack, "api", &dns.RecordProps{Zone: zone, Name: "api", Target: dns.Targets(east, west)})
	dns.NewRecord(stack, "proof", &dns.RecordProps{Zone: zone, Name: "_proof", Type: dns.TXT, Target: dns.Values(*web.Annotation("example.com/proof"))})
	dns.NewRecord(stack, "cdn", &dns.RecordProps{Zone: dns.Cloudflare{Zone: "example.org", ZoneID: "0123", Proxied: true}, Name: "www", Target: web})
	dns.NewRecord(stack, "east", &dns.RecordProps{
		Zone: dns.Route53{Zone: "example.net", ZoneID: "Z1", Routing: dns.Weighted{ID: "east", Weight: 50}}, Name: "www", Target: east, // or dns.Failover
	})

	nodes := kube.NewStatus(stack, "nodes", &kube.StatusProps{
		Cluster: cluster, Kind: "Node", Selector: "pool=web", Wait: kube.Wait{MinCount: 3, Scope: kube.ScopePublic},
	})
	group := firewall.NewAllow(stack, "db", &firewall.AllowProps{On: firewall.AWSNewSecurityGroup{VPC: "vpc-0123", Port: 5432}, From: nodes})
	_ = group.ID()                                                                     // to attach the group
	_ = firewall.NewSources(stack, "sql", &firewall.SourcesProps{From: nodes}).CIDRs() // the guarded list, for any other resource
}

func TestWholePlatformIsValidTerraform(t *testing.T) {
	p := labtest.NewProject(t)
	var config map[string]any
	// Only a test that is not yet parallel can change the working folder.
	t.Run("synth", func(t *testing.T) {
		t.Chdir("testdata")
		labtest.Must(t, json.Unmarshal([]byte(synthesized(t, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			wholePlatform(stack, cluster, dns.RFC2136{Zone: "example.com"}, newBalancer(stack, cluster, p, "lb-east", "1"), newBalancer(stack, cluster, p, "lb-west", "1"))
		})), &config))
	})
	t.Parallel()

	// The lab has no Cloudflare provider, so only that record's expressions are checked.
	section := func(parent any, name string) map[string]any { return parent.(map[string]any)[name].(map[string]any) }
	resources := section(config, "resource")
	for name, record := range section(resources, "cloudflare_dns_record") {
		lifecycle := section(record, "lifecycle")
		delete(record.(map[string]any), "lifecycle")
		section(resources, "terraform_data")[name] = map[string]any{"input": record, "lifecycle": map[string]any{"precondition": lifecycle["precondition"]}}
	}
	delete(resources, "cloudflare_dns_record")
	delete(section(config["terraform"], "required_providers"), "cloudflare")
	text, err := json.Marshal(config)
	labtest.Must(t, err)
	useStack(t, p, string(text))
	p.Init()
	labtest.Contains(t, p.Terraform("validate"), "The configuration is valid")
}
