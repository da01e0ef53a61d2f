package promises

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/firewall"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// everyConstruct stands for a user's stack, so what is here must stay as it is. Add to it freely.
var everyConstruct = sync.OnceValue(func() gjson.Result {
	stack := cdktf.NewTerraformStack(cdktf.Testing_App(nil), new("prod"))
	cluster := kube.NewCluster(stack, "cluster", &kube.ClusterProps{ConfigPath: "~/.kube/config", Program: "kubestatus"})
	full := kube.NewCluster(stack, "full", &kube.ClusterProps{
		ConfigPaths: []string{"~/a", "~/b"}, ConfigContext: "context", ConfigContextCluster: "cluster", ConfigContextAuthInfo: "user",
		Host: "https://cluster.example.com", ClusterCACertificate: "ca", TLSServerName: "name", Insecure: true, ProxyURL: "http://proxy.example.com",
		Token: "token", ClientCertificate: "certificate", ClientKey: "key", Username: "user", Password: "password",
		Exec: &kube.Exec{APIVersion: "client.authentication.k8s.io/v1", Command: "login"}, Program: "kubestatus",
	})
	lb := kube.NewLoadBalancer(stack, "lb", &kube.LoadBalancerProps{Cluster: cluster, Name: "web", Ports: []kube.Port{{Port: 443}, {Port: 80}}})
	kube.NewIngress(stack, "ingress", &kube.IngressProps{Cluster: cluster, Name: "web", Rules: []kube.Rule{{Backend: kube.Backend{Service: "web", Port: 80}}}})
	kube.NewGateway(stack, "gateway", &kube.GatewayProps{Cluster: cluster, Name: "web", Class: "envoy", Listeners: []kube.Listener{{Port: 80}}})
	kube.NewManifest(stack, "manifest", &kube.ManifestProps{
		Cluster: cluster, YAML: "{apiVersion: example.com/v1, kind: Widget, metadata: {name: web}}", Wait: kube.Wait{NoProvisioner: true},
	}).Field("status.url")
	kube.NewStatus(stack, "status", &kube.StatusProps{Cluster: full, Kind: "Widget", Selector: "app=web", Wait: kube.Wait{
		Timeout: time.Minute, Address: "ip", AddressPath: "status.host", Scope: "public", Conditions: []string{"Ready"}, FailConditions: []string{"Failed"},
		Fields: []kube.Field{{Path: "status.phase", Match: "^Up$", Fail: "^Error$"}}, SkipGenerationCheck: true, Settle: time.Second,
		Resolve: true, Resolver: "192.0.2.53:53", Probe: "https://{address}/", ProbeHost: "www.example.com",
	}})
	for _, recordType := range []dns.Type{"", dns.A, dns.AAAA, dns.CNAME, dns.Alias} {
		// Records of one name would clash, so each type has a zone of its own.
		own := "zone" + strings.ToLower(string(recordType))
		for provider, zone := range map[string]dns.Zone{
			"rfc2136": dns.RFC2136{Zone: own + ".example.com"},
			"route53": dns.Route53{Zone: "example.com", ZoneID: own},
			"google":  dns.GoogleCloudDNS{Zone: "example.com", ManagedZone: own},
			"azure":   dns.AzureDNS{Zone: "example.com", ResourceGroup: own},
		} {
			if recordType != dns.Alias || provider == "route53" {
				dns.NewRecord(stack, provider+string(recordType), &dns.RecordProps{Zone: zone, Name: "www", Type: recordType, Target: lb})
			}
		}
	}
	for provider, zone := range map[string]dns.Zone{
		"rfc2136":    dns.RFC2136{Zone: "example.com"},
		"route53":    dns.Route53{Zone: "example.com", ZoneID: "Z1", Routing: dns.Weighted{ID: "east", Weight: 50}},
		"google":     dns.GoogleCloudDNS{Zone: "example.com", ManagedZone: "text"},
		"azure":      dns.AzureDNS{Zone: "example.com", ResourceGroup: "text"},
		"cloudflare": dns.Cloudflare{Zone: "example.com", ZoneID: "1"},
	} {
		dns.NewRecord(stack, provider+"TXT", &dns.RecordProps{Zone: zone, Name: "_proof", Type: dns.TXT, Target: dns.Values("text")})
	}
	dns.NewRecord(stack, "cloudflare", &dns.RecordProps{Zone: dns.Cloudflare{Zone: "example.com", ZoneID: "1"}, Name: "www", Target: lb}).AppliedFqdn()
	for id, on := range map[string]firewall.Firewall{
		"aws":      firewall.AWSSecurityGroup{ID: "sg-1", Port: 5432},
		"group":    firewall.AWSNewSecurityGroup{VPC: "vpc-1", Port: 5432},
		"gce":      firewall.GoogleFirewall{Network: "default", Port: 5432},
		"nsg":      firewall.AzureNetworkSecurityGroup{Group: "nsg", ResourceGroup: "group", Priority: 100, Port: 5432},
		"postgres": firewall.AzurePostgreSQL{ServerID: "id"},
		"mysql":    firewall.AzureMySQL{Server: "server", ResourceGroup: "group"},
		"mssql":    firewall.AzureSQLServer{ServerID: "id"},
	} {
		props := &firewall.AllowProps{On: on, From: lb}
		if !on.Limits().IPv4Only {
			props.Family = firewall.DualStack
		}
		firewall.NewAllow(stack, id, props)
	}
	firewall.NewAllow(stack, "counted", &firewall.AllowProps{
		On: firewall.AzurePostgreSQL{ServerID: "id"}, From: firewall.Addresses("192.0.2.1", "192.0.2.2"), Count: 2,
	})
	firewall.NewSources(stack, "sources", &firewall.SourcesProps{From: lb})

	const files = `{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: notes.example.com}}
---
{apiVersion: v1, kind: Service, metadata: {name: shop}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: shop}, stringData: {a: b}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: shop}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}`
	kube.NewManifests(stack, "app", &kube.ManifestsProps{Cluster: cluster, Namespace: "shop", YAML: files, Ready: true}).Object("Service", "shop").Ip()
	kube.NewRelease(stack, "files", &kube.ReleaseProps{Cluster: cluster, Namespace: "shop", YAML: files, Ready: true}).Object("Service", "shop").Ip()
	kube.NewRelease(stack, "chart", &kube.ReleaseProps{
		Cluster: cluster, Repository: "https://charts.example.com", Chart: "web", Version: "1.0.0", Values: "{a: b}", SecretValues: map[string]string{"c": "d"},
		Ready: true, Wait: kube.Wait{Triggers: 1}, Options: map[string]kube.ObjectOptions{"Job": {NoWait: true}},
	}).Object("svc", "web").Hostname()
	kube.NewSecret(stack, "secret", &kube.SecretProps{Cluster: cluster, Name: "token", Data: map[string]string{"a": "b"}})
	kube.NewTeardown(stack, "teardown", &kube.TeardownProps{Cluster: full, Namespaces: []string{"a", "b"}, Except: []string{"Ingress"}, Timeout: time.Minute})
	kube.NewOnce(stack, "once", &kube.OnceProps{Cluster: full, Kind: "Job", Name: "migrate", Wait: kube.Wait{Ready: true, Timeout: time.Minute, Triggers: "v2"}})
	return gjson.Parse(*cdktf.Testing_Synth(stack, new(true)))
})

func TestSynthOutput(t *testing.T) {
	labtest.Golden(t, "testdata/every-construct.tf.json", everyConstruct().Raw+"\n")
}

// TestStateAddresses records each address, and whatever else would make an upgrade replace a resource. An address that
// is moved stands for the resource that it leads to.
func TestStateAddresses(t *testing.T) {
	config, described := everyConstruct(), map[string]string{}
	for resourceType, resources := range config.Get("resource").Map() {
		for name, resource := range resources.Map() {
			described[resourceType+"."+name] = resource.Get("{provider,name,triggers_replace,manifest}|@ugly").Raw
		}
	}
	for _, moved := range slices.Backward(config.Get("moved").Array()) {
		from, to := moved.Get("from").Str, moved.Get("to").Str
		described[from] = cmp.Or(described[to], "is now "+to[strings.LastIndexByte(to, '.')+1:])
	}
	var lines []string
	for address, description := range described {
		lines = append(lines, address+" "+description)
	}
	for name, local := range config.Get("locals").Map() {
		if strings.Contains(name, "-given_") {
			lines = append(lines, "hashed by a gate: "+name+" "+local.Get("@ugly").Raw)
		}
	}
	labtest.Promised(t, "testdata/state.txt", lines)
}
