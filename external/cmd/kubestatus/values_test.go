package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestProgramStaysSmall(t *testing.T) {
	t.Parallel()
	packages, err := lab.Output(exec.Command("go", "list", "-deps", "."))
	labtest.Must(t, err)
	labtest.Contains(t, packages, "k8s.io/client-go/rest")
	labtest.Lacks(t, packages, "terraform-cdk-go", "jsii", "k8s.io/api/", "kubestatus/constructs", "kubestatus/internal/lab")
}

func TestBuiltProgramIsUnder15MB(t *testing.T) {
	t.Parallel()
	info, err := os.Stat(labtest.Program(t))
	labtest.Must(t, err)
	if info.Size() >= 15e6 {
		t.Errorf("it has %d bytes", info.Size())
	}
}

func TestLateAddressCostsAListAndAWatch(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web")
	run := s.start(keys{"address": "ip", "field.first": "status.loadBalancer.ingress[0].ip", "field.kind": "kind"}).watching()
	service.Patch(`{"metadata": {"labels": {"step": "1"}}}`).Assign(ip)
	run.returns(keys{
		"ip": ip, "ips": `["192.0.2.10"]`, "cidrs": `["192.0.2.10/32"]`, "hostnames": "[]", "first": ip, "kind": "Service", "name": "web",
		"namespace": s.Name, "uid": service.Get().Get("metadata.uid").Str, "status": service.Get().Get("status").Raw,
	})
	labtest.Equal(t, "requests", s.Requests(), []string{"list services", "watch services"})
	labtest.Equal(t, "stderr", run.stderr.String(), "")
}

func TestReadyObjectCostsOneRequest(t *testing.T) {
	s := newSetup(t)
	s.Service("web", ip)
	for _, kind := range []string{"Service", "svc", "SERVICES", "services.v1"} {
		server := s.scripted(nil)
		server.start(keys{"kind": kind, "name": "Web", "field.kind": "kind"}).returns(keys{"ip": ip, "kind": "Service"})
		labtest.Equal(t, "requests for "+kind, server.requests.Load(), 1)
	}
	server := s.scripted(nil)
	s.gate(keys{"config_path": server.kubeconfig}).exits(exitHeld)
	labtest.Equal(t, "requests of a gate", server.requests.Load(), 1)
}

func TestObjectIsCreatedLate(t *testing.T) {
	s := newSetup(t)
	run := s.start(keys{"kind": "ing"}).watching()
	s.Create(lab.Ingress, "web", `"spec": {"defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}}`).Assign(nlb)
	run.returns(keys{"address": nlb, "ip": "", "aws_lb_name": "k8s-web-0123456789"})
}

func TestTerminatingObjectIsPassedOver(t *testing.T) {
	s := newSetup(t)
	old := s.Service("web", "192.0.2.99").Patch(`{"metadata": {"finalizers": ["example.com/hold"]}}`)
	old.Delete()
	run := s.start(nil).watching()
	s.start(keys{"timeout": "0"}).fails("being-deleted")
	old.Patch(`{"metadata": {"finalizers": null}}`)
	s.Service("web", ip)
	run.returnsIP()
}

func TestSelector(t *testing.T) {
	s := newSetup(t)
	s.Service("other", "192.0.2.99").Patch(`{"metadata": {"labels": {"app": "other"}}}`)
	s.start(keys{"name": "", "selector": "app=web", "timeout": "0"}).fails("selector-matches-none")
	run := s.start(keys{"name": "", "selector": "app in (web)"}).watching()
	s.Service("envoy-1a2b", ip).Patch(`{"metadata": {"labels": {"app": "web"}}}`)
	run.returns(keys{"ip": ip, "name": "envoy-1a2b"})
	s.start(keys{"name": "", "selector": "app"}).fails("selector-matches-several")
}

func TestCustomAndClusterScopedKinds(t *testing.T) {
	s := newSetup(t)
	s.Gateway("web", "envoy", 80).Assign(ip)
	for _, kind := range []string{"Gateway", "gateways.gateway.networking.k8s.io", "gateway.v1.gateway.networking.k8s.io"} {
		s.start(keys{"kind": kind}).returnsIP()
	}
	s.start(keys{"kind": "ns", "name": s.Name, "field.phase": "{.status.phase}"}).returns(keys{"phase": "Active", "namespace": ""})
}

func TestCRDComesLate(t *testing.T) {
	s := newSetup(t)
	thing := lab.Kind{APIVersion: s.Name + ".example.com/v1", Name: "Thing", Plural: "things"}
	query := keys{"kind": "Thing", "api_version": thing.APIVersion, "field.url": "status.url"}
	run := s.gate(query).says("its CRD is not installed")
	labtest.Must(t, s.Lab.Install(thing, ""))
	s.Create(thing, "web", `"spec": {}`).SetStatus(`{"url": "u"}`)
	run.exits(exitHeld)
}

func TestStaleGenerationIsWaitedOut(t *testing.T) {
	s := newSetup(t)
	widget := s.Widget("web", `{"observedGeneration": 1, "url": "old"}`).Patch(`{"spec": {"size": 2}}`)
	run := s.start(keys{"kind": "Widget", "field.url": "status.url"}).watching()
	s.start(keys{"kind": "Widget", "field.url": "status.url", "timeout": "0"}).fails("stale-generation")
	widget.SetStatus(`{"observedGeneration": 2, "url": "new"}`)
	run.returns(keys{"url": "new"})
}

func TestSettle(t *testing.T) {
	s := newSetup(t)
	s.Service("web", ip)
	s.with("KUBESTATUS_TIMEOUT=1s").start(keys{"settle": "1m"}).isRefused("settle-too-long")
	s.start(keys{"settle": "2s", "timeout": "2s"}).fails("not-settled")
	s.start(keys{"settle": "1s"}).returnsIP()
}

func TestResolve(t *testing.T) {
	s := newSetup(t)
	s.Service("web", nlb)
	query := keys{"address": "ip", "resolve": "true", "resolver": s.Lab.DNS.Address(), "timeout": "0"}
	s.start(query).fails("not-resolved")
	query["timeout"] = "5m"
	run := s.start(query).watching()
	labtest.Must(t, s.Lab.DNS.Add(nlb+". 60 A "+ip))
	run.returns(keys{"ip": ip, "hostname": nlb})
	labtest.Equal(t, "the IP in a plan", s.plan(query).value("ip").Str, ip)
}

func TestProbe(t *testing.T) {
	s := newSetup(t)
	var healthy atomic.Bool
	handler := http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		if healthy.Load() && request.Host == lab.ServerName {
			http.Redirect(writer, request, "/followed", http.StatusFound)
			healthy.Store(request.URL.Path != "/followed")
			return
		}
		writer.WriteHeader(http.StatusServiceUnavailable)
	})
	plain, secure := httptest.NewServer(handler), s.tlsServer(handler, true)
	defer plain.Close()
	s.Widget("web", `{"ip": "127.0.0.1"}`)
	probe := func(scheme string, server *httptest.Server, timeout string) keys {
		address, err := url.Parse(server.URL)
		labtest.Must(t, err)
		target := fmt.Sprintf("%s://user:hunter2@{address}:%s/healthz?key=hunter2", scheme, address.Port())
		return keys{"kind": "Widget", "address_path": "status.ip", "probe": target, "probe_host": lab.ServerName, "timeout": timeout}
	}
	s.start(probe("http", plain, "0")).fails("probe-unhealthy")
	s.start(probe("https", secure, "0")).fails("probe-untrusted")
	labtest.Equal(t, "what a plan finds amiss", s.plan(probe("http", plain, "5m")).answer["reason"], "")
	s.start(probe("tcp", plain, "0")).returns(keys{"ip": "127.0.0.1"})
	run := s.with("SSL_CERT_FILE=" + s.file("ca.crt", s.Lab.Keys.Certificate)).gate(probe("https", secure, "5m")).says("does not pass the probe")
	healthy.Store(true)
	run.exits(exitHeld)
	labtest.Equal(t, "no redirect was followed", healthy.Load(), true)
}
