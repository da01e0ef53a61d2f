package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// The hosts of the Ingress and of the HTTPRoute. Traefik answers 404 for any other.
const (
	ingressHost = "ingress.example.com"
	routeHost   = "route.example.com"
)

var routeYAML = fmt.Sprintf(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web}
spec:
  parentRefs: [{name: web}]
  hostnames: [%s]
  rules:
    - backendRefs: [{group: traefik.io, kind: TraefikService, name: %q}]
`, routeHost, lab.TraefikBackend)

const servedByRealControllers = `
variable "namespace" {}
variable "port" { type = number }
variable "route" {}

resource "kubernetes_manifest" "service" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = var.namespace }
    spec       = { type = "LoadBalancer", ports = [{ port = 443 }] }
  }
}
resource "kubernetes_manifest" "ingress" {
  manifest = {
    apiVersion = "networking.k8s.io/v1"
    kind       = "Ingress"
    metadata   = { name = "web", namespace = var.namespace }
    spec = {
      ingressClassName = "` + lab.TraefikClass + `"
      rules = [{
        host = "` + ingressHost + `"
        http = { paths = [{ path = "/", pathType = "Prefix", backend = { service = { name = "backend", port = { name = "http" } } } }] }
      }]
    }
  }
}
resource "kubernetes_manifest" "gateway" {
  manifest = {
    apiVersion = "gateway.networking.k8s.io/v1"
    kind       = "Gateway"
    metadata   = { name = "web", namespace = var.namespace }
    spec       = { gatewayClassName = "` + lab.TraefikClass + `", listeners = [{ name = "http", protocol = "HTTP", port = var.port }] }
  }
}
resource "kubernetes_manifest" "route" {
  manifest = merge(yamldecode(var.route), { metadata = { name = "web", namespace = var.namespace } })
}

module "service" {
  source   = "MODULE"
  resource = kubernetes_manifest.service
}
module "ingress" {
  source     = "MODULE"
  resource   = kubernetes_manifest.ingress
  probe      = "http://{address}:${var.port}/healthz"
  probe_host = "` + ingressHost + `"
}
module "gateway" {
  source     = "MODULE"
  resource   = kubernetes_manifest.gateway
  condition  = "Programmed"
  probe      = "http://{address}:${var.port}/healthz"
  probe_host = "` + routeHost + `"
}

output "ips" { value = [module.service.ip, module.ingress.ip, module.gateway.ip] }
`

func TestRealControllersServeTheModule(t *testing.T) {
	applyWithRealControllers(t, func(p *labtest.Project, port int) {
		p.Set("port", strconv.Itoa(port))
		p.Set("route", routeYAML)
		useHCL(p, servedByRealControllers)
	})
}

func TestRealControllersServeTheConstructs(t *testing.T) {
	applyWithRealControllers(t, func(p *labtest.Project, port int) {
		probe := fmt.Sprintf("http://{address}:%d/healthz", port)
		synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			service := newBalancer(stack, cluster, p, "web", "1")
			ingress := kube.NewIngress(stack, "ingress", &kube.IngressProps{
				Cluster: cluster, Name: "web", Namespace: p.Name, Class: lab.TraefikClass,
				Rules: []kube.Rule{{Host: ingressHost, Backend: kube.Backend{Service: "backend", PortName: "http"}}},
				Wait:  kube.Wait{Probe: probe, ProbeHost: ingressHost},
			})
			gateway := kube.NewGateway(stack, "gateway", &kube.GatewayProps{
				Cluster: cluster, Name: "web", Namespace: p.Name, Class: lab.TraefikClass,
				Listeners: []kube.Listener{{Port: float64(port)}},
				Wait:      kube.Wait{Conditions: []string{"Programmed"}, Probe: probe, ProbeHost: routeHost},
			})
			kube.NewManifest(stack, "route", &kube.ManifestProps{Cluster: cluster, Namespace: p.Name, YAML: routeYAML})
			output(stack, "ips", []*string{service.Ip(), ingress.Ip(), gateway.Ip()})
		})
	})
}

// applyWithRealControllers takes a configuration through apply, plan and destroy. It must have a Service, an Ingress
// and a Gateway called web, probe the last two through Traefik's port, and output their three IPs.
func applyWithRealControllers(t *testing.T, configure func(p *labtest.Project, port int)) {
	t.Parallel()
	p := labtest.NewProject(t)
	backend := &slowBackend{requests: map[string]int{}}
	p.ServiceController(2 * time.Second)
	configure(p, p.Traefik(backend))
	p.InitAndKeepProviders()
	printed := p.Apply()
	labtest.Equal(t, "addresses", labtest.Strings(p.Output("ips")), []string{lab.CloudPublicIP, lab.TraefikIP, lab.TraefikIP})
	labtest.Contains(t, printed, "Ingress "+p.Name+"/web does not pass the probe", "Gateway "+p.Name+"/web does not pass the probe")
	labtest.Equal(t, "hosts whose probe passed through Traefik", backend.healthyHosts(), []string{ingressHost, routeHost})
	p.MustBeSettled()
	p.Destroy()
	labtest.Equal(t, "the Service exists", p.Object(lab.Service, "web").Exists(), false)
}

// slowBackend answers 503 to each host's first request, as an application that is still starting would.
type slowBackend struct {
	mutex    sync.Mutex
	requests map[string]int
}

func (b *slowBackend) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.requests[request.Host]++; b.requests[request.Host] == 1 {
		writer.WriteHeader(http.StatusServiceUnavailable)
	}
}

// healthyHosts lists, sorted, the hosts that have been answered 200.
func (b *slowBackend) healthyHosts() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	var hosts []string
	for host, count := range b.requests {
		if count > 1 {
			hosts = append(hosts, host)
		}
	}
	slices.Sort(hosts)
	return hosts
}
