package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/blocks"
	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// planned is a peek's answer, with the query that the other blocks of its plan send.
type planned struct {
	*setup
	query, answer keys
}

// plan peeks as the module does. Unless the query has facts, they are that the named things are unknown.
func (s *setup) plan(more keys, unknown ...string) planned {
	s.t.Helper()
	p, facts := planned{setup: s, query: keys{protocol.KeyVersion: ""}}, map[string]bool{"clock": true}
	for _, name := range unknown {
		facts[name] = true
	}
	p.query["facts"] = encode.Readable(map[string]any{"unknown": facts}, "")
	maps.Copy(p.query, more)
	labtest.Must(s.t, json.Unmarshal([]byte(s.command(s.query(p.query), "peek").exits(exitHeld).stdout.String()), &p.answer))
	p.query["notes"] = p.answer["notes"]
	return p
}

func (p planned) value(key string) gjson.Result { return gjson.Parse(p.answer["values"]).Map()[key] }

func (p planned) with(more keys) planned {
	p.query = maps.Clone(p.query)
	maps.Copy(p.query, more)
	return p
}

// noteMove is what the block that keeps a move holds once the edit has gone in.
func (p planned) noteMove() keys {
	return keys{"move": fmt.Sprintf(`{"before": %s, "at": %q}`, p.answer["before"], time.Now().Format(time.RFC3339))}
}

func (p planned) provisioner(step blocks.Step) *run {
	return p.setup.with(protocol.EnvStep + "=" + string(step)).gate(p.query)
}

func (p planned) read(step blocks.Step) *run {
	return p.command(p.setup.query(p.with(keys{"step": string(step)}).query), "read")
}

const internalScheme = `{"metadata": {"annotations": {"` + lab.SchemeAnnotation + `": "internal"}}}`

// nextSecond is for the times of managedFields and events, which have whole seconds.
func nextSecond() { time.Sleep(time.Second) }

func TestPeekSaysWhatIsKnownAndWhenThePlanStops(t *testing.T) {
	s := newSetup(t)
	s.Service("web", ip)
	s.Service("pending")
	s.Widget("web", `{"ip": "192.0.2.10", "conditions": [{"type": "Ready", "status": "False"}]}`)
	s.Gateway("web", "a", 80)
	for name, c := range map[string]struct {
		query            keys
		ip, stop, reason string
	}{
		"a slow login":     {s.plugin("sleep 6; credential subject", "0"), ip, "", ""},
		"one 429":          {keys{"config_path": s.scripted(first(1, false, refuse(http.StatusTooManyRequests, "Retry-After", "1"))).kubeconfig}, ip, "", ""},
		"not ready":        {keys{"kind": "Widget", "address_path": "status.ip", "ready": "true"}, ip, "", "Ready=False"},
		"no address":       {keys{"name": "pending"}, "", "answered", "has no address"},
		"no field":         {keys{"address": "ip", "field.class": "spec.loadBalancerClass"}, ip, "answered", "has no value at"},
		"no CRD":           {keys{"kind": "Thing", "api_version": "absent.example.com/v1"}, "", "answered", "its CRD is not installed"},
		"a failure":        {keys{"field.type": "spec.type", "fail.type": "Load"}, ip, "always", "has failed"},
		"a misspelt field": {keys{"name": "absent", "field.ip": "spec.clusterIp", "allow_unknown": "true"}, "", "always", "can never have"},
		"one of a CRD":     {keys{"kind": "Gateway", "field.class": "spec.gatewayClas"}, "", "always", "The schema of Gateway lacks"},
		"a lasting 403":    {keys{"token": lab.Reader}, "", "always", "it is forbidden"},
		"a lasting 503":    {keys{"config_path": s.scripted(always(refuse(http.StatusServiceUnavailable))).kubeconfig}, "", "always", "503"},
		"no such context":  {keys{"config_context": "prod"}, "", "always", `no context "prod"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inSubtest := *s
			inSubtest.t = t
			if c.query["exec"] != "" {
				inSubtest = *inSubtest.with("KUBE_CONFIG_PATH=")
			}
			p := inSubtest.plan(c.query)
			labtest.Equal(t, "the IP and the stop", []string{p.value("ip").Str, p.answer["stop"]}, []string{c.ip, c.stop})
			labtest.Contains(t, p.answer["reason"], c.reason)
		})
	}
}

func TestFirstPlanGoesOnOnlyWithoutWhatItsChangesMayBring(t *testing.T) {
	s := newSetup(t)
	for name, c := range map[string]struct {
		query keys
		stop  string
	}{
		"a kubeconfig": {keys{"config_path": "to-be-written"}, "passed"},
		"a role":       {keys{"token": lab.Reader}, "passed"},
		"a login":      {keys{"token": "expired"}, "always"},
		"any settings": {nil, "always"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inSubtest := *s
			if inSubtest.t = t; c.query == nil {
				inSubtest = *inSubtest.with("KUBE_CONFIG_PATH=")
			}
			labtest.Equal(t, "the stop", inSubtest.plan(c.query, "pending", "inputs_id").answer["stop"], c.stop)
		})
	}
}

func TestBlocksOfAnotherVersionGetOneMessage(t *testing.T) {
	s := newSetup(t)
	later := keys{"protocol 5, or else upgrade kubestatus": ""}
	for _, run := range []*run{
		s.command(s.query(nil), "peek"), s.command(s.query(nil), "peek", "protocol 3, or else upgrade kubestatus"), s.command(s.query(later), "read"), s.gate(later),
	} {
		labtest.Contains(t, run.exits(exitWrongQuery).stderr.String(), "another version than the module that runs it; upgrade kubestatus")
	}
}

func TestCheckHoldsOnlyAfterAnEditThatCanMoveTheAddress(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip)
	service.Warn("Old", "from before the plan")
	nextSecond()
	p := s.plan(keys{"move_timeout": "1h"})
	service.Patch(`{"metadata": {"annotations": {"owner": "b"}}, "spec": {"selector": {"tier": "b"}}}`)
	p.read(blocks.Read).exits(exitHeld)

	service.Patch(internalScheme)
	holding := p.provisioner(blocks.Gate).says("still has its address from before the edit")
	p.with(keys{"timeout": "5s"}).read(blocks.Read).exits(exitHeld)

	service.Warn("SyncLoadBalancerFailed", "no private subnet")
	p.with(keys{"move_timeout": "1ms", "timeout": "2s"}).read(blocks.Read).fails("edit-rejected")
	warned := p.with(keys{"move_timeout": "1ms"}).provisioner(blocks.Gate).says("and a later warning")
	service.Report("EnsuredLoadBalancer", "")
	warned.exits(exitHeld)

	service.Assign("192.0.2.20")
	labtest.Contains(t, holding.exits(exitFailed).stderr.String(), `from ["192.0.2.10"] to ["192.0.2.20"]`)
}

func TestCheckHoldsForAnEditFromBeforeThePlan(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip)
	nextSecond()
	service.Patch(internalScheme)
	nextSecond()
	p := s.plan(keys{"move_timeout": "1h"})
	p.provisioner(blocks.Owed).says("still has its address from before the edit")
	// Its plans would have seen the edit if it had been a moving one, but not those of a new wait, which has a gate.
	ofResource := s.plan(keys{"move_timeout": "1h", "facts": `{"unknown": {"clock": true}, "wanted": [{}]}`})
	ofResource.read(blocks.Read).exits(exitHeld)
	ofResource.provisioner(blocks.Gate).says("still has its address from before the edit")

	longAgo := p.with(keys{"move_timeout": "1ms", "timeout": "2s"})
	service.Warn("Unrelated", "this has been so for long")
	longAgo.read(blocks.Read).exits(exitHeld)
	labtest.Contains(t, longAgo.provisioner(blocks.Owed).exits(exitFailed).stderr.String(), "a later warning (Unrelated)")
	service.Report("EnsuringLoadBalancer", "Ensuring load balancer")
	longAgo.read(blocks.Read).fails("still-at-work")
}

func TestRefusalFailsEachCheckUntilTheEditIsUndone(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web").Patch(internalScheme)
	service.Assign(ip)
	nextSecond()
	// A removal moves no time in managedFields.
	service.Patch(`{"metadata": {"annotations": null}}`).Warn("SyncLoadBalancerFailed", "no public subnet")
	nextSecond()
	p := s.plan(keys{"move_timeout": "1ms", "timeout": "2s"})
	labtest.Contains(t, p.read(blocks.Read).exits(exitFailed).stderr.String(), "no public subnet")
	service.Patch(internalScheme)
	p.read(blocks.Read).exits(exitHeld)
}

func TestSecondTryHoldsAsTheFirstDid(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip)
	move := s.plan(nil, "triggers").noteMove()
	second := s.plan(keys{"move_timeout": "1h"}).with(move)
	for _, step := range []blocks.Step{blocks.Gate, blocks.Owed} {
		second.provisioner(step).says("still has its address from before the edit")
	}
	second.provisioner(blocks.Paid).exits(exitHeld)
	service.Assign("192.0.2.20")
	nextSecond()
	s.plan(keys{"move_timeout": "1h"}).with(move).provisioner(blocks.Owed).exits(exitHeld)
}

func TestGateHoldsForAnAddressThatCameBetweenThePlanAndTheEdit(t *testing.T) {
	for name, inPlan := range map[string][]string{"none in the plan": nil, "another in the plan": {"192.0.2.5"}} {
		t.Run(name, func(t *testing.T) {
			s := newSetup(t)
			service := s.Service("web", inPlan...)
			p := s.plan(keys{"move_timeout": "1h"}, "triggers")
			service.Assign(ip)
			nextSecond()
			service.Patch(internalScheme)
			p = p.with(p.noteMove())
			holding := p.provisioner(blocks.Gate).says("still has its address from before the edit")
			service.Assign("192.0.2.20")
			holding.exits(exitHeld)
			p.read(blocks.Fetch).returns(keys{"ip": "192.0.2.20"})
		})
	}
}

func TestReadComparesWithThePlanOnlyInTheApply(t *testing.T) {
	s := newSetup(t)
	widget := s.Widget("web", `{"ip": "192.0.2.10", "url": "old", "key": "old-secret", "phase": "a"}`)
	p := s.plan(keys{"kind": "Widget", "address_path": "status.ip", "field.url": "status.url", "secret.key": "status.key"})
	labtest.Lacks(t, p.answer["notes"], "old-secret", p.value("field.key").Str)
	before := len(s.Requests())
	labtest.Equal(t, "the result in the plan", p.read(blocks.InPlan).exits(exitHeld).stdout.String(), "{}\n")
	labtest.Equal(t, "its requests", s.Requests()[before:], nil)

	widget.SetStatus(`{"phase": "b"}`)
	p.read(blocks.Read).returns(keys{"seen": p.answer["seen"]})
	widget.SetStatus(`{"ip": "192.0.2.20", "url": "new", "key": "new-secret"}`)
	p.read(blocks.Read).fails("changed-in-the-apply")
}

func TestEditOfAManifestHidesOnlyWhatItDecides(t *testing.T) {
	s := newSetup(t)
	s.Service("web", ip)
	for serviceType, want := range map[string][]string{"LoadBalancer": {ip, ""}, "NodePort": {"", ""}} {
		facts := `{"unknown": {"clock": true, "pending": true, "inputs": true}, "wanted": [{"spec": {"type": "` + serviceType + `"}}]}`
		p := s.plan(keys{"address": "ip", "field.type": "spec.type", "facts": facts})
		labtest.Equal(t, "what is known after an edit to "+serviceType, []string{p.value("ip").Str, p.value("field.type").Str}, want)
	}
}

func TestNodeThatIsNotReadyLeavesTheListKnown(t *testing.T) {
	s := newSetup(t)
	for name, ready := range map[string]string{"a": "True", "b": "False"} {
		s.Widget(name, `{"ip": "192.0.2.`+fmt.Sprint(len(ready))+`", "conditions": [{"type": "Ready", "status": "`+ready+`"}]}`)
	}
	p := s.plan(keys{"kind": "Widget", "name": "", "all": "true", "address_path": "status.ip", "ready": "true"})
	labtest.Equal(t, "the IPs", p.value("ips").Str, `["192.0.2.4","192.0.2.5"]`)
	labtest.Equal(t, "it waits, and the plan goes on", []string{p.answer["waits"], p.answer["stop"]}, []string{"true", ""})
}

func TestGateGivesANewServerTheWholeTimeout(t *testing.T) {
	s := newSetup(t)
	run := s.gate(keys{"config_path": s.kubeconfig("https://127.0.0.1:1", lab.Subject), "timeout": "17s"}).exits(exitFailed)
	labtest.Contains(t, run.stderr.String(), "could not be read after 17s")
}

func TestAddressThatMayAnswerAnEarlierEditIsHeld(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip)
	nextSecond()
	service.Patch(internalScheme)
	p := s.plan(keys{"move_timeout": "1h"}, "triggers")
	service.Patch(`{"metadata": {"annotations": {"` + lab.SchemeAnnotation + `": "internet-facing"}}}`).Assign("10.0.0.7")
	p = p.with(p.noteMove())
	const doubt = "may answer an earlier edit"
	holding := p.provisioner(blocks.Gate).says(doubt)
	again := s.plan(keys{"move_timeout": "1h"}).with(p.noteMove()).provisioner(blocks.Owed).says(doubt)
	service.Assign("192.0.2.20")
	holding.exits(exitHeld)
	labtest.Contains(t, again.exits(exitFailed).stderr.String(), "no longer has the values")
	p.read(blocks.Fetch).returns(keys{"ip": "192.0.2.20"})
}

func TestEditThatWasMadeAndUndoneOwesACheck(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip).Patch(internalScheme)
	withResource := keys{"facts": `{"unknown": {"clock": true}, "wanted": [{}]}`}
	seen := s.plan(withResource).answer["seen"]
	nextSecond()
	service.Patch(`{"metadata": {"annotations": null}}`).Patch(internalScheme)
	labtest.Equal(t, "the plan has seen the same", s.plan(withResource).answer["seen"] == seen, false)
}

func TestRefusalFromBeforeThePlanCountsIfThePlanFindsTheEditMade(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip)
	nextSecond()
	service.Patch(internalScheme).Warn("SyncLoadBalancerFailed", "no private subnet")
	nextSecond()
	p := s.plan(keys{"move_timeout": "1ms", "timeout": "2s"}, "triggers")
	labtest.Contains(t, p.with(p.noteMove()).provisioner(blocks.Gate).exits(exitFailed).stderr.String(), "no private subnet")
}
