package labtest

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Object is one object of a Space, which need not exist yet.
type Object struct {
	space *Space
	kind  lab.Kind
	name  string
}

// Object names an object.
func (s *Space) Object(kind lab.Kind, name string) Object { return Object{s, kind, name} }

// Create makes an object. members is its JSON besides apiVersion, kind and metadata, as in `"spec": {}`.
func (s *Space) Create(kind lab.Kind, name, members string) Object {
	s.t.Helper()
	s.Call(http.MethodPost, kind.Collection(s.Name),
		fmt.Sprintf(`{"apiVersion": %q, "kind": %q, "metadata": {"name": %q}, %s}`, kind.APIVersion, kind.Name, name, members))
	return s.Object(kind, name)
}

// Service makes a LoadBalancer Service with those addresses, if any.
func (s *Space) Service(name string, addresses ...string) Object {
	s.t.Helper()
	service := s.Create(lab.Service, name, `"spec": {"type": "LoadBalancer", "allocateLoadBalancerNodePorts": false, "ports": [{"port": 80}]}`)
	if len(addresses) > 0 {
		service.Assign(addresses...)
	}
	return service
}

// Gateway makes a Gateway of that class, with one HTTP listener.
func (s *Space) Gateway(name, class string, port int) Object {
	s.t.Helper()
	return s.Create(lab.Gateway, name, fmt.Sprintf(`"spec": {"gatewayClassName": %q, "listeners": [{"name": "http", "protocol": "HTTP", "port": %d}]}`, class, port))
}

// Widget makes a custom resource with that JSON as its status.
func (s *Space) Widget(name, status string) Object {
	s.t.Helper()
	return s.Create(lab.Widget, name, `"spec": {}`).SetStatus(status)
}

func (o Object) path() string { return o.kind.Collection(o.space.Name) + "/" + o.name }

// Get returns the object.
func (o Object) Get() gjson.Result {
	o.space.t.Helper()
	return o.space.Call(http.MethodGet, o.path(), nil)
}

// Exists reports whether the object can be read.
func (o Object) Exists() bool {
	_, err := o.space.Lab.Call(http.MethodGet, o.path(), nil)
	return err == nil
}

// Patch merges JSON into the object.
func (o Object) Patch(patch string) Object {
	o.space.t.Helper()
	o.space.Call(http.MethodPatch, o.path(), patch)
	return o
}

// SetStatus merges JSON into the object's status.
func (o Object) SetStatus(status string) Object {
	o.space.t.Helper()
	o.space.Call(http.MethodPatch, o.path()+"/status", `{"status": `+status+`}`)
	return o
}

// Assign replaces the object's addresses.
func (o Object) Assign(addresses ...string) {
	o.space.t.Helper()
	Must(o.space.t, o.space.Lab.Assign(o.kind, o.space.Name, o.name, addresses...))
}

// Warn records a Warning event about the object.
func (o Object) Warn(reason, message string) {
	o.space.t.Helper()
	Must(o.space.t, o.space.Lab.Record(o.Get(), "Warning", reason, message))
}

// Report records a Normal event about the object.
func (o Object) Report(reason, message string) {
	o.space.t.Helper()
	Must(o.space.t, o.space.Lab.Record(o.Get(), "Normal", reason, message))
}

// Delete asks for the object's deletion, which no garbage collector has to finish.
func (o Object) Delete() {
	o.space.t.Helper()
	o.space.Call(http.MethodDelete, o.path()+"?propagationPolicy=Background", nil)
}

// Node adds a Node that is ready and has no taint, as a DaemonSet needs. Every namespace of the lab sees it.
func (s *Space) Node(name string) {
	s.t.Helper()
	const nodes = "/api/v1/nodes"
	s.ensure(nodes, name, `"status": {"conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady"}]}`)
	// The API server gives each new Node the not-ready taint.
	s.Call(http.MethodPatch, nodes+"/"+name, fmt.Sprintf(`{
		"metadata": {"labels": {"kubernetes.io/hostname": %q, "kubernetes.io/os": "linux"}}, "spec": {"taints": null}}`, name))
}

// Pods waits until exactly count Pods match a label selector, and returns them in the order of their names.
func (s *Space) Pods(selector string, count int) (pods []Object) {
	s.t.Helper()
	Eventually(s.t, fmt.Sprintf("%d Pods match %s", count, selector), func() bool {
		list := s.Call(http.MethodGet, lab.Pod.Collection(s.Name)+"?labelSelector="+url.QueryEscape(selector), nil)
		pods = lists.Map(Strings(list.Get("items.#.metadata.name")), func(name string) Object { return s.Object(lab.Pod, name) })
		return len(pods) == count
	})
	return pods
}

// SetPod is Lab.SetPod that must succeed.
func (o Object) SetPod(state string) {
	o.space.t.Helper()
	Must(o.space.t, o.space.Lab.SetPod(o.Get(), state))
}
