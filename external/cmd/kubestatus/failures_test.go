package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestTimeoutExplainsItself(t *testing.T) {
	s := newSetup(t)
	earlier := s.Service("web")
	earlier.Warn("Stale", "about an earlier object")
	earlier.Delete()
	service := s.Service("web")
	service.Warn("ClusterIPNotAllocated", "Cluster IP [IPv4]: 10.0.0.9 is not allocated; repairing")
	service.Warn("PortNotAllocated", "Port 30443 is not allocated; repairing")
	for range 2 {
		service.Warn("SyncLoadBalancerFailed", "quota IN_USE_ADDRESSES\nexceeded")
	}
	s.start(keys{"address": "ip", "timeout": "1s"}).fails("no-address")
	s.with("KUBESTATUS_TIMEOUT=0").start(nil).exits(exitFailed)

	s.Create(lab.Ingress, "web", `"spec": {"ingressClassName": "nginx", "defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}}`).
		Assign("lb.example.com")
	s.start(keys{"kind": "Ingress", "address": "ip", "timeout": "0"}).fails("only-a-host-name")

	s.Gateway("web", "envoy", 80).SetStatus(`{"addresses": [{"value": "10.0.0.1"}], "conditions": [
		{"type": "Accepted", "status": "True", "reason": "Accepted", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"},
		{"type": "Programmed", "status": "False", "reason": "AddressNotAssigned", "message": "no pool", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}`)
	s.start(keys{"kind": "Gateway", "scope": "public", "timeout": "0"}).fails("out-of-scope")
	s.start(keys{"kind": "Gateway", "condition": "Ready", "timeout": "0"}).fails("no-condition")
	s.start(keys{"kind": "Gateway", "field.class": "spec.gatewayClassName", "match.class": "^istio$", "timeout": "0"}).fails("no-match")
}

func TestMissingObjectListsSimilarNames(t *testing.T) {
	s := newSetup(t)
	s.Call(http.MethodPost, lab.Service.Collection("kube-public"), `{"metadata": {"name": "nginx-controller"}, "spec": {"ports": [{"port": 80}]}}`)
	s.Service("ingress-nginx-controller")
	s.Service("unrelated")
	s.start(keys{"name": "nginx-controller", "timeout": "1s"}).fails("not-found")
}

func TestDiagnosisIsBoundedAmongManyObjects(t *testing.T) {
	s := newSetup(t)
	var creating sync.WaitGroup
	for worker := range 10 {
		creating.Go(func() {
			for i := range 500 {
				if _, err := s.Lab.Call(http.MethodPost, "/api/v1/namespaces/"+s.Name+"/podtemplates",
					fmt.Sprintf(`{"metadata": {"name": "app-%d-%d"}, "template": {"spec": {"containers": [{"name": "a", "image": "a"}]}}}`, worker, i)); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	creating.Wait()
	for _, query := range []keys{{"name": "app"}, {"name": "", "selector": "!app"}} {
		server := s.scripted(nil)
		query["kind"], query["timeout"] = "PodTemplate", "0"
		message := server.start(query).exits(exitFailed).stderr.String()
		if server.requests.Load() > 3 || server.bytes.Load() > 1<<20 || len(message) > 1000 {
			t.Errorf("%d requests and %d bytes for:\n%s", server.requests.Load(), server.bytes.Load(), message)
		}
	}
}

func TestWhatCanNeverSucceedFailsAtOnce(t *testing.T) {
	s := newSetup(t)
	s.Create(lab.Service, "internal", `"spec": {"ports": [{"port": 80}]}`)
	s.Service("aws", nlb)
	s.Service("web")
	s.Widget("web", `{"items": [{"a": 1}], "phase": "Error", "conditions": [{"type": "Failed", "status": "True", "reason": "DeadlineExceeded", "message": "ran too long"}]}`)
	for _, group := range []string{"one", "two"} {
		labtest.Must(t, s.Lab.Install(lab.Kind{APIVersion: group + "." + s.Name + ".example.com/v1", Name: "Twin", Plural: "twins"}, ""))
	}
	for name, query := range map[string]keys{
		"cluster-ip":        {"name": "internal"},
		"ip-of-aws":         {"name": "aws", "address": "ip"},
		"misspelled-path":   {"field.x": "status.loadbalancer.ingress[0].ip"},
		"path-of-no-object": {"name": "absent", "field.x": "status.loadBalancer.ingress.ip"},
		"path-into-list":    {"kind": "Widget", "field.x": "status.items.a"},
		"fail-condition":    {"kind": "Widget", "condition": "Complete", "fail_condition": "Failed"},
		"fail-field":        {"kind": "Widget", "field.phase": "status.phase", "fail.phase": "^Error$"},
		"unknown-kind":      {"kind": "Servce"},
		"ambiguous-kind":    {"kind": "Twin"},
		"unserved-version":  {"kind": "Ingress", "api_version": "extensions/v1beta1"},
	} {
		s.start(query).fails(name)
	}
}

func TestCustomKindMayStillChange(t *testing.T) {
	s := newSetup(t)
	typed := lab.Kind{APIVersion: s.Name + ".example.com/v1", Name: "Database", Plural: "databases"}
	labtest.Must(t, s.Lab.Install(typed, `{"type": "object", "properties": {"status": {"type": "object", "properties": {"endpoint": {"type": "string"}}}}}`))
	s.Create(typed, "web", `"status": {}`)
	query := keys{"kind": "Database", "api_version": typed.APIVersion, "field.x": "status.endpont"}
	s.gate(query).says("did you mean status.endpoint?")
	query["timeout"] = "1s"
	s.start(query).fails("schema-lacks-field")
	query["api_version"] = s.Name + ".example.com/v2"
	s.start(query).fails("crd-lacks-version")
}

func TestClaimThatWaitsForAPodSaysSo(t *testing.T) {
	s := newSetup(t)
	claim := s.Create(lab.Kind{APIVersion: "v1", Name: "PersistentVolumeClaim", Plural: "persistentvolumeclaims"}, "web",
		`"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}`)
	claim.Report("WaitForFirstConsumer", "waiting for first consumer to be created before binding")
	s.start(keys{"kind": "pvc", "ready": "true", "timeout": "0"}).fails("claim-waits-for-a-pod")
}

func TestSecretValuesStayOutOfMessages(t *testing.T) {
	s := newSetup(t)
	s.Create(lab.Kind{APIVersion: "v1", Name: "Secret", Plural: "secrets"}, "web", `"stringData": {"token": "hunter2"}`)
	s.start(keys{"kind": "Secret", "field.token": "data.token"}).returns(keys{"token": "aHVudGVyMg=="})
	s.start(keys{"kind": "Secret", "address_path": "data.token", "field.token": "data.token", "match.token": "^aHVudGVyMw", "timeout": "0"}).fails("secret")
}

func TestSecretArrivesAsItIsOrFails(t *testing.T) {
	s := newSetup(t)
	s.Create(lab.Kind{APIVersion: "v1", Name: "Secret", Plural: "secrets"}, "web", `"stringData": {"decomposed": "e\u0301", "replaced": "a\ufffd"}`)
	decomposed, replaced := keys{"kind": "Secret", "secret.x": "data.decomposed"}, keys{"kind": "Secret", "secret.x": "data.replaced"}
	s.command("", "wait", "Secret/web", "-n", s.Name, "--secret", "x=data.decomposed").returns(keys{"x": "e\u0301"})
	s.start(replaced).returns(keys{"x": "a\ufffd"})
	labtest.Contains(t, s.start(decomposed).exits(exitFailed).stderr.String(), "NFC", "read it as binary_secret.x")
	s.start(keys{"kind": "Secret", "binarySecret.x": "data.decomposed"}).returns(keys{"x": "ZcyB"})
	s.command("", "wait", "Secret/web", "-n", s.Name, "--binary-secret", "x=data.decomposed").returns(keys{"x": "ZcyB"})
	for phrase, query := range map[string]keys{"NFC": decomposed, "U+FFFD": replaced} {
		labtest.Contains(t, s.gate(query).exits(exitFailed).stderr.String(), phrase)
		labtest.Contains(t, s.plan(query).answer["reason"], phrase)
	}
}

func TestWrongQueryMakesNoRequest(t *testing.T) {
	s := newSetup(t)
	server := s.scripted(nil)
	for name, query := range map[string]keys{
		"unknown-key":       {"namspace": "prod"},
		"several-problems":  {"timeout": "soon", "address": "v4", "match.url": "x"},
		"typed-spelling":    {"field.ip": "status.0.load_balancer.0.ingress.0.ip"},
		"bad-selector":      {"name": "", "selector": "app: web"},
		"disagreeing-group": {"kind": "widgets.example.com", "api_version": "example.net/v1"},
		"impossible-name":   {"name": "my_web"},
		"too-large":         {"name": strings.Repeat("x", 1<<20)},
	} {
		server.start(query).isRefused(name)
	}
	labtest.Equal(t, "requests", server.requests.Load(), 0)
}

func TestGateShowsWarningsLive(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web")
	run := s.gate(nil).asked("watch", 2)
	service.Warn("SyncLoadBalancerFailed", "no free address")
	run.says("no free address")
	service.Assign(ip)
	run.exits(exitHeld).prints("gate-progress")
	labtest.Equal(t, "stdout", run.stdout.String(), "")
}

func TestSignalEndsItWithWhatItLastSaw(t *testing.T) {
	s := newSetup(t)
	s.Service("web")
	for i, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		run := s.start(nil).asked("watch", i+1)
		labtest.Must(t, run.command.Process.Signal(signal))
		run.fails("interrupted")
	}
}

func TestNoInputOutlastsTheTimeout(t *testing.T) {
	s := newSetup(t)
	pipe := filepath.Join(t.TempDir(), "pipe")
	labtest.Must(t, exec.Command("mkfifo", pipe).Run())
	s.Widget("web", strings.Repeat(`{"a": `, 300)+`"`+strings.Repeat("x", 1000)+`"`+strings.Repeat("}", 300))
	slow := keys{"kind": "Widget", "timeout": "1s"}
	for i := range 200 {
		slow[fmt.Sprint("field.", i)] = "$..a..absent"
	}
	searching, reading := s.start(slow), s.start(keys{"config_path": pipe, "timeout": "1s"})
	stopped := s.start(keys{"config_path": pipe})
	labtest.Contains(t, searching.exits(exitFailed).stderr.String(), "was still being searched")
	labtest.Contains(t, reading.exits(exitFailed).stderr.String(), "may be a pipe")
	labtest.Must(t, stopped.command.Process.Signal(syscall.SIGTERM))
	stopped.exits(exitFailed)
}

func TestAggregatedAPIThatIsDownIsNoMissingCRD(t *testing.T) {
	t.Parallel()
	// Every discovery would see it, so it has a lab of its own.
	s := setupIn(t, labtest.NewSpaceIn(t, labtest.NewLab(t)))
	s.Call(http.MethodPost, "/apis/apiregistration.k8s.io/v1/apiservices", `{"metadata": {"name": "v1.metrics.example.com"}, "spec": {"group": "metrics.example.com",
		"version": "v1", "groupPriorityMinimum": 100, "versionPriority": 100, "insecureSkipTLSVerify": true, "service": {"namespace": "default", "name": "absent"}}}`)
	labtest.Eventually(t, "the API is known to be down", func() bool {
		_, err := s.Lab.Call(http.MethodGet, "/apis/metrics.example.com/v1", nil)
		return apierrors.IsServiceUnavailable(err)
	})
	s.start(keys{"kind": "Metric", "api_version": "metrics.example.com/v1", "timeout": "2s"}).fails("api-is-down")
	s.start(keys{"kind": "metrics.metrics.example.com", "timeout": "2s"}).fails("api-is-down-by-group")
	s.start(keys{"kind": "Metric"}).fails("api-may-be-down")
}

func TestNewestOfManyWarningsIsShown(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web")
	uid := service.Get().Get("metadata.uid").Str
	for i := range 510 {
		s.Call(http.MethodPost, "/api/v1/namespaces/"+s.Name+"/events", fmt.Sprintf(`{"metadata": {"name": "a-%d"}, "type": "Warning", "reason": "Old",
			"message": "try %[1]d", "lastTimestamp": "2026-01-01T00:00:00Z", "involvedObject": {"namespace": %q, "uid": %q}}`, i, s.Name, uid))
	}
	service.Warn("SyncLoadBalancerFailed", "quota exceeded")
	gate := s.gate(nil).says("quota exceeded")
	labtest.Equal(t, "warnings", strings.Count(gate.stderr.String(), "Warning "), 5)
}
