package main

import (
	"slices"
	"testing"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestAllInEveryNamespace(t *testing.T) {
	s := newSetup(t)
	other := labtest.NewSpace(t)
	label := `{"metadata": {"labels": {"test": "` + s.Name + `"}}}`
	s.Service("web", ip).Patch(label)
	query := keys{"name": "", "namespace": "*", "selector": "test=" + s.Name}
	s.start(query).returns(keys{"ip": ip, "namespace": s.Name})

	query["min_count"] = "2"
	gate := s.gate(query).says("has 1 of the 2 that min_count asks for")
	late := other.Service("web").Patch(label)
	late.Assign("192.0.2.9")
	gate.exits(exitHeld)
	names := []string{s.Name + "/web", other.Name + "/web"}
	slices.Sort(names)
	s.start(query).returns(keys{"ips": `["192.0.2.9","192.0.2.10"]`, "names": encode.Readable(names, "")})
}

func TestOneObjectHoldsUpAll(t *testing.T) {
	s := newSetup(t)
	s.Service("a", ip)
	s.Service("b", "10.0.0.2").Warn("SyncLoadBalancerFailed", "no public address is left")
	s.Service("c")
	s.start(keys{"name": "", "all": "true", "address": "ip", "scope": "public", "timeout": "0"}).fails("held-up")
}

func TestAbsent(t *testing.T) {
	s := newSetup(t)
	absent := func(more keys) *run {
		more["absent"], more["timeout"] = "true", "0"
		return s.start(more)
	}
	absent(keys{}).exits(exitHeld)
	absent(keys{"kind": "NeverInstalled", "api_version": "absent.example.com/v1"}).exits(exitHeld)
	absent(keys{"kind": "NeverInstalled"}).exits(exitFailed)
	s.Widget("web", "{}")
	absent(keys{"kind": "Widget", "api_version": "example.com/v2"}).fails("absent-at-another-version")

	service := s.Service("web", ip).Patch(`{"metadata": {"finalizers": ["example.com/hold"]}}`)
	labtest.Contains(t, absent(keys{}).exits(exitFailed).stderr.String(), "web still exists.")
	service.Delete()
	absent(keys{}).fails("still-being-deleted")
	run := s.command("", "wait", "svc", "--all", "-n", s.Name, "--for=delete").says("1 being deleted: web")
	service.Patch(`{"metadata": {"finalizers": null}}`)
	labtest.Equal(t, "stdout", run.exits(exitHeld).stdout.String(), "")
}

func TestFieldSelector(t *testing.T) {
	s := newSetup(t)
	s.Service("other", "192.0.2.9")
	web := s.Service("web", ip)
	s.start(keys{"name": "", "field_selector": " metadata.name != other "}).returnsIP()
	labtest.Contains(t, s.start(keys{"name": "", "field_selector": "spec.wrong=1", "absent": "true"}).exits(exitFailed).stderr.String(), "spec.wrong")
	labtest.Contains(t, s.start(keys{"name": "", "selector": "spec.type=LoadBalancer", "absent": "true"}).exits(exitWrongQuery).stderr.String(), "use field_selector")
	run := s.command("", "wait", "svc", "--field-selector=metadata.name=web", "-n", s.Name, "--absent").says("where metadata.name=web still exists")
	web.Delete()
	run.exits(exitHeld)
}

func TestGatePointsFromFieldsToSecrets(t *testing.T) {
	s := newSetup(t)
	s.Create(lab.Kind{APIVersion: "v1", Name: "Secret", Plural: "secrets"}, "web", `"stringData": {"token": "hunter2"}`)
	labtest.Contains(t, s.gate(keys{"kind": "Secret", "field.token": "data.token"}).exits(exitHeld).stderr.String(), "Use secrets")
	labtest.Lacks(t, s.gate(keys{"kind": "Secret", "secret.token": "data.token"}).exits(exitHeld).stderr.String(), "Use secrets")
	labtest.Equal(t, "-o", s.command("", "wait", "secret/web", "-n", s.Name, "--secret", "token=data.token", "-o", "token").exits(exitHeld).stdout.String(), "hunter2\n")
}
