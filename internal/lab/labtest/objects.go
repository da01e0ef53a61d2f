package labtest

import (
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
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
