package labtest

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
)

// serve runs a server until stop is called or the test ends.
func (s *Space) serve(server lab.Server) (stop func()) {
	s.t.Helper()
	stop, err := s.Lab.Serve(s.t.Context(), server)
	Must(s.t, err)
	s.t.Cleanup(stop)
	return stop
}

// ensure creates an object unless the collection has one of that name. members is its JSON besides metadata.
func (s *Space) ensure(collection, name, members string) {
	s.t.Helper()
	if _, err := s.Lab.Call(http.MethodPost, collection, fmt.Sprintf(`{"metadata": {"name": %q}, %s}`, name, members)); !strings.Contains(fmt.Sprint(err), "already exists") {
		Must(s.t, err)
	}
}

// ServiceController runs Kubernetes' own service controller in the namespace until stop is called or the test ends.
// Its cloud takes delay to create, update or delete a load balancer, and is steered by lab.SchemeAnnotation.
func (s *Space) ServiceController(delay time.Duration) (stop func()) {
	s.t.Helper()
	program := filepath.Join(MadeOnce(s.t, "controllers", func(dir string) {
		Build(s.t, filepath.Join(lab.Root(), "internal", "lab", "servicecontroller"), "", dir)
	}), "servicecontroller")
	// While there is no Node, the controller records a Warning event on every Service.
	s.Node("cloud-node")
	return s.serve(lab.Server{Tool: program, Args: []string{
		"-kubeconfig=" + s.Lab.AdminKubeconfig(), "-namespace=" + s.Name, "-delay=" + delay.String(),
	}, IsReady: func(printed string) bool { return strings.Contains(printed, "serving namespace") }})
}

const traefikConfig = `global: {checkNewVersion: false, sendAnonymousUsage: false}
log: {level: INFO}
entryPoints:
  web: {address: "%[1]s:%[2]s"}
providers:
  providersThrottleDuration: 100ms
  file: {filename: backend.yaml}
  kubernetesIngress: {namespaces: [%[3]q], allowExternalNameServices: true, ingressEndpoint: {ip: %[1]q}}
  kubernetesGateway: {namespaces: [%[3]q], statusAddress: {ip: %[1]q}}
`

// Traefik runs Traefik in the namespace until the test ends, and returns its port, which a Gateway's listener must have
// too. An Ingress reaches backend through the port named "http" of the Service "backend", and an HTTPRoute through
// lab.TraefikBackend.
func (s *Space) Traefik(backend http.Handler) (port int) {
	s.t.Helper()
	server := httptest.NewServer(backend)
	s.t.Cleanup(server.Close)
	s.Create(lab.Service, "backend", fmt.Sprintf(`"spec": {"type": "ExternalName", "externalName": "localhost", "ports": [{"name": "http", "port": %d}]}`,
		server.Listener.Addr().(*net.TCPAddr).Port))
	s.ensure("/apis/networking.k8s.io/v1/ingressclasses", lab.TraefikClass,
		`"kind": "IngressClass", "apiVersion": "networking.k8s.io/v1", "spec": {"controller": "traefik.io/ingress-controller"}`)
	s.ensure("/apis/gateway.networking.k8s.io/v1/gatewayclasses", lab.TraefikClass,
		`"kind": "GatewayClass", "apiVersion": "gateway.networking.k8s.io/v1", "spec": {"controllerName": "traefik.io/gateway-controller"}`)
	free := lab.FreePort()
	s.serve(lab.Server{Tool: "traefik", Args: []string{"--configfile=traefik.yaml"}, Env: []string{"KUBECONFIG=" + s.Lab.AdminKubeconfig()}, Files: map[string]string{
		"traefik.yaml": fmt.Sprintf(traefikConfig, lab.TraefikIP, free, s.Name),
		"backend.yaml": fmt.Sprintf("http: {services: {backend: {loadBalancer: {servers: [{url: %q}]}}}}\n", server.URL),
	}, IsReady: lab.Listening(free)})
	port, _ = strconv.Atoi(free)
	return port
}
