package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/plan"
)

func (s *setup) peekForPlan(more keys) (result keys) {
	s.t.Helper()
	run := s.command(s.query(more), "peek", fmt.Sprintf(plan.VersionFormat, plan.Version)).exits(exitHeld)
	labtest.Must(s.t, json.Unmarshal([]byte(run.stdout.String()), &result))
	return result
}

func TestPeekTellsMissingFromUnreadable(t *testing.T) {
	s := newSetup(t)
	s.Service("web", ip)
	s.Service("pending")
	for name, c := range map[string]struct {
		query         keys
		state, reason string
	}{
		"a slow login":    {s.plugin("sleep 6; credential subject", "0"), plan.StateReady, ""},
		"one 429":         {keys{"config_path": s.scripted(first(1, false, refuse(http.StatusTooManyRequests, "Retry-After", "1"))).kubeconfig}, plan.StateReady, ""},
		"no address":      {keys{"name": "pending"}, plan.StateMissing, "has no address"},
		"a failure":       {keys{"name": "pending", "field.type": "spec.type", "fail.type": "Load"}, plan.StateFailed, "has failed"},
		"no CRD":          {keys{"kind": "Thing", "api_version": "absent.example.com/v1"}, plan.StateMissing, "its CRD is not installed"},
		"a lasting 403":   {keys{"token": lab.Reader}, plan.StateUnreadable, "it is forbidden"},
		"a lasting 503":   {keys{"config_path": s.scripted(always(refuse(http.StatusServiceUnavailable))).kubeconfig}, plan.StateUnreadable, "503"},
		"no such context": {keys{"config_context": "prod"}, plan.StateUnreadable, `no context "prod"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inSubtest := *s
			inSubtest.t = t
			if c.query["exec"] != "" {
				inSubtest = *inSubtest.with("KUBE_CONFIG_PATH=")
			}
			result := inSubtest.peekForPlan(c.query)
			labtest.Equal(t, "state", result[plan.ResultState], c.state)
			labtest.Contains(t, result[plan.ResultReason], c.reason)
		})
	}
}

func TestLaterModuleIsToldToUpgrade(t *testing.T) {
	s := newSetup(t)
	run := s.command(s.query(nil), "peek", fmt.Sprintf(plan.VersionFormat, plan.Version+1)).exits(exitWrongQuery)
	labtest.Contains(t, run.stderr.String(), "older than the module that runs it; upgrade kubestatus")
}

func TestGateHoldsOnlyAfterAnEditThatCanMoveTheAddress(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip)
	service.Warn("Old", "from before the plan")
	time.Sleep(time.Second)
	query := keys{plan.KeyBaseline: s.peekForPlan(nil)[plan.ResultBaseline], "move_timeout": "1h"}
	service.Patch(`{"metadata": {"annotations": {"owner": "b"}}, "spec": {"selector": {"tier": "b"}}}`)
	s.gate(query).exits(exitHeld)

	service.Patch(`{"metadata": {"annotations": {"` + lab.SchemeAnnotation + `": "internal"}}}`)
	holding := s.gate(query).says("still has its address from before the edit")
	query["timeout"] = "5s"
	s.gate(query).exits(exitHeld)

	service.Warn("SyncLoadBalancerFailed", "no private subnet")
	query["move_timeout"], query["timeout"] = "1ms", "2s"
	s.command(s.query(query), "read").fails("edit-rejected")
	query["timeout"] = "5m"
	warned := s.gate(query).says("and a later warning")
	service.Report("EnsuredLoadBalancer", "")
	warned.exits(exitHeld)

	service.Assign("192.0.2.20")
	holding.exits(exitHeld)
}

func TestGateHoldsForAnEditFromBeforeThePlan(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip)
	time.Sleep(time.Second)
	service.Patch(`{"metadata": {"annotations": {"` + lab.SchemeAnnotation + `": "internal"}}}`)
	time.Sleep(time.Second)
	encoded := s.peekForPlan(nil)[plan.ResultBaseline]
	// A state of the second format has the JSON itself.
	plain, err := base64.StdEncoding.DecodeString(encoded)
	labtest.Must(t, err)
	holding := s.gate(keys{plan.KeyBaseline: string(plain), "move_timeout": "1h"}).says("still has its address from before the edit")

	longAgo := keys{plan.KeyBaseline: encoded, "move_timeout": "1ms", "timeout": "2s"}
	service.Warn("Unrelated", "this has been so for long")
	s.gate(longAgo).exits(exitHeld)
	service.Report("EnsuringLoadBalancer", "Ensuring load balancer")
	s.command(s.query(longAgo), "read").fails("still-at-work")

	service.Assign("192.0.2.20")
	holding.exits(exitHeld)
}

func TestGateHoldsForAnAddressThatCameBetweenThePlanAndTheEdit(t *testing.T) {
	for name, inPlan := range map[string][]string{"none in the plan": nil, "another in the plan": {"192.0.2.5"}} {
		t.Run(name, func(t *testing.T) {
			s := newSetup(t)
			service := s.Service("web", inPlan...)
			query := keys{plan.KeyBaseline: s.peekForPlan(nil)[plan.ResultBaseline], "move_timeout": "1h"}
			service.Assign(ip)
			time.Sleep(time.Second)
			service.Patch(`{"metadata": {"annotations": {"owner": "b"}}}`)
			s.gate(query).exits(exitHeld)

			service.Patch(`{"metadata": {"annotations": {"` + lab.SchemeAnnotation + `": "internal"}}}`)
			holding := s.gate(query).says("still has its address from before the edit")
			service.Assign("192.0.2.20")
			holding.exits(exitHeld)
			s.gate(query).exits(exitHeld)
		})
	}
}

func TestReadChecksOnlyInAnotherProcessOfTheProvider(t *testing.T) {
	s := newSetup(t).with("PLUGIN_CLIENT_CERT=plan")
	widget := s.Widget("web", `{"ip": "192.0.2.10", "url": "old", "key": "old-secret", "phase": "a"}`)
	query := keys{"kind": "Widget", "address_path": "status.ip", "field.url": "status.url", "secret.key": "status.key"}
	query[plan.KeyNotes] = toJSON(keys{plan.KeyCheck: s.peekForPlan(query)[plan.ResultCheck]}, "")
	labtest.Lacks(t, query[plan.KeyNotes], "old-secret", plan.EncodeSecret("old-secret"))
	apply, before := s.with("PLUGIN_CLIENT_CERT=apply"), len(s.Requests())
	labtest.Equal(t, "the result in the plan", s.command(s.query(query), "read").exits(exitHeld).stdout.String(), "{}\n")
	labtest.Equal(t, "its requests", s.Requests()[before:], nil)

	widget.SetStatus(`{"phase": "b"}`)
	apply.command(s.query(query), "read").returnsIP()
	widget.SetStatus(`{"ip": "192.0.2.20", "url": "new", "key": "new-secret"}`)
	apply.command(s.query(query), "read").fails("changed-in-the-apply")
}

func TestCheckHoldsForAnAnnotationThatNoHashHas(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip)
	query := keys{plan.KeyCheck: s.with("PLUGIN_CLIENT_CERT=plan").peekForPlan(nil)[plan.ResultCheck]}
	service.Patch(`{"metadata": {"annotations": {"loadbalancer.openstack.org/proxy-protocol": "true"}}}`)
	check := s.command(s.query(query), "read").watching()
	service.Assign("192.0.2.20")
	labtest.Contains(t, check.exits(exitFailed).stderr.String(), `from ["192.0.2.10"] to ["192.0.2.20"]`)
}

func TestGateGivesANewServerTheWholeTimeout(t *testing.T) {
	s := newSetup(t)
	run := s.gate(keys{"config_path": s.kubeconfig("https://127.0.0.1:1", lab.Subject), "timeout": "17s"}).exits(exitFailed)
	labtest.Contains(t, run.stderr.String(), "could not be read after 17s")
}
