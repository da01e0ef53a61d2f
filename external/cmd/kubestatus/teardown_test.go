package main

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

const (
	holdBack = `{"metadata": {"finalizers": ["example.com/hold"]}}`
	letGo    = `{"metadata": {"finalizers": null}}`
)

// ofRelease marks an object as Helm does.
func (s *setup) ofRelease(object labtest.Object) labtest.Object {
	return object.Patch(fmt.Sprintf(`{"metadata": {"labels": {"app.kubernetes.io/managed-by": "Helm"},
		"annotations": {"meta.helm.sh/release-name": "web", "meta.helm.sh/release-namespace": %q}}}`, s.Name))
}

func ownedBy(owner labtest.Object) string {
	o := owner.Get()
	return encode.Readable(map[string]any{"metadata": map[string]any{"ownerReferences": []keys{{
		"apiVersion": o.Get("apiVersion").Str, "kind": o.Get("kind").Str, "name": o.Get("metadata.name").Str, "uid": o.Get("metadata.uid").Str,
	}}}}, "")
}

func deleteStuck(object labtest.Object) labtest.Object {
	object.Patch(holdBack).Delete()
	return object
}

// destroy runs the gate as the provisioner of a destroy does.
func (s *setup) destroy(query keys) *run { return s.with(protocol.EnvStep + "=destroy").gate(query) }

func releaseIsGone() keys { return wholeRelease(keys{"absent": "true", "timeout": "0"}) }

func TestReleaseIsGoneWhenItsObjectsAre(t *testing.T) {
	s := newSetup(t)
	revision := s.store(1, "deployed", record())
	labtest.Contains(t, s.destroy(wholeRelease(keys{"absent": "true"})).exits(exitFailed).stderr.String(), "Terraform has not uninstalled it")
	run := s.command("", "wait", "--release", "web", "-n", s.Name, "--absent").says("is still installed")

	service, widget := deleteStuck(s.ofRelease(s.Service("web", ip))), deleteStuck(s.ofRelease(s.Widget("web", "{}")))
	service.Warn("SyncLoadBalancerFailed", "deletion protection is on")
	deleteStuck(s.Service("strangers", ip))
	s.Service("operators", ip).Patch(ownedBy(s.Widget("strangers", "{}")))
	s.ofRelease(s.Service("kept", ip)).Patch(`{"metadata": {"annotations": {"helm.sh/resource-policy": "keep"}}}`)
	revision.Delete()
	run.says("2 objects are left")
	s.destroy(releaseIsGone()).fails("release-not-gone")
	labtest.Contains(t, s.destroy(releaseIsGone()).exits(exitFailed).stderr.String(), protocol.EnvSkipTeardown+"=1")

	generated := s.Service("generated", ip).Patch(ownedBy(widget))
	service.Patch(letGo)
	widget.Patch(letGo)
	run.says("1 object is left. Service " + s.Name + "/generated has lost its owner")
	s.with(protocol.EnvSkipTeardown + "=1").destroy(releaseIsGone()).exits(exitHeld)
	generated.Delete()
	labtest.Equal(t, "stdout", run.exits(exitHeld).stdout.String(), "")
}

func TestReleaseOutlastsWhatNoOwnerReferenceTiesToIt(t *testing.T) {
	s, controllers := newSetup(t), labtest.NewSpace(t)
	proxy := controllers.Service("envoy", ip).Patch(fmt.Sprintf(`{"metadata": {"labels": {
		"gateway.envoyproxy.io/owning-gateway-name": "web", "gateway.envoyproxy.io/owning-gateway-namespace": %q}}}`, s.Name))
	gateway := s.Gateway("web", "envoy", 80)
	s.destroy(releaseIsGone()).exits(exitHeld)
	gateway.Delete()

	for name, policy := range map[string]string{"-deleted": "Delete", "-retained": "Retain"} {
		s.Call(http.MethodPost, "/api/v1/persistentvolumes", fmt.Sprintf(`{"metadata": {"name": %q}, "spec": {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"},
			"csi": {"driver": "example.com", "volumeHandle": "a"}, "persistentVolumeReclaimPolicy": %q, "claimRef": {"namespace": %q, "name": "data", "uid": "gone"}}}`, s.Name+name, policy, s.Name))
	}
	said := s.destroy(releaseIsGone()).exits(exitFailed).stderr.String()
	labtest.Contains(t, said, "2 objects are left", "PersistentVolume "+s.Name+"-deleted has lost its owner", "Service "+controllers.Name+"/envoy has lost its owner")
	proxy.Delete()
}

func TestFailedInstallHoldsADestroyOnlyByItsBalancer(t *testing.T) {
	s := newSetup(t)
	s.store(1, "failed", record())
	s.ofRelease(s.Create(configMapKind, "web", `"data": {}`))
	labtest.Contains(t, s.destroy(releaseIsGone()).exits(exitHeld).stderr.String(), "helm uninstall web -n "+s.Name)
	s.ofRelease(s.Service("web"))
	labtest.Contains(t, s.destroy(releaseIsGone()).exits(exitFailed).stderr.String(), "is a load balancer that has not been deleted")
}

func TestTeardown(t *testing.T) {
	s, other, elsewhere := newSetup(t), labtest.NewSpace(t), labtest.NewSpace(t)
	elsewhere.Service("web", ip)
	s.Service("controller", ip)
	s.Service("plain").Patch(`{"spec": {"type": "ClusterIP"}}`)
	s.Gateway("unserved", "none", 80)
	service, gateway := other.Service("web"), s.Gateway("web", "cloud", 80).Patch(holdBack)
	run := s.command("", "wait", "--teardown", "-n", s.Name+", "+other.Name, "--except", "svc/Controller").says("2 objects are left")
	service.Delete()
	gateway.Delete()
	run.says("is being deleted")
	gateway.Patch(letGo)
	run.exits(exitHeld)
	labtest.Contains(t, s.command("", "wait", "--teardown", "--timeout=0").exits(exitFailed).stderr.String(), "The teardown of the cluster is not complete")
	s.command("", "wait", "--teardown", "--ready").exits(exitWrongQuery)
}

func TestDestroyThatCannotSeeEverything(t *testing.T) {
	s := newSetup(t)
	deleteStuck(s.ofRelease(s.Service("web", ip)))
	teardown := keys{"kind": "", "name": "", "teardown": "true", "timeout": "0"}
	as := func(server, user string) *setup { return s.with("KUBE_CONFIG_PATH=" + s.kubeconfig(server, user)) }
	labtest.Contains(t, as(s.Lab.URL, "expired").destroy(teardown).exits(exitHeld).stderr.String(), "Set KUBE_TOKEN", "Pausing for")
	labtest.Contains(t, as("https://127.0.0.1:1", lab.Subject).destroy(teardown).exits(exitHeld).stderr.String(), "taken to be gone")

	reader := as(s.Lab.URL, lab.Reader)
	labtest.Contains(t, reader.destroy(teardown).exits(exitFailed).stderr.String(), "Grant list and watch on services")
	rbac := "/apis/rbac.authorization.k8s.io/v1/namespaces/" + s.Name
	s.Call(http.MethodPost, rbac+"/roles", `{"metadata": {"name": "web"}, "rules": [{"apiGroups": [""], "resources": ["services", "secrets"], "verbs": ["list"]}]}`)
	s.Call(http.MethodPost, rbac+"/rolebindings", `{"metadata": {"name": "web"}, "roleRef": {"kind": "Role", "name": "web"}, "subjects": [{"kind": "User", "name": "`+lab.Reader+`"}]}`)
	reader.destroy(wholeRelease(keys{"absent": "true", "timeout": "3s"})).says("may not be listed").says("Service " + s.Name + "/web is being deleted").exits(exitFailed)
}
