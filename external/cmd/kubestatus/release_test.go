package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

var (
	secretKind    = lab.Kind{APIVersion: "v1", Name: "Secret", Plural: "secrets"}
	configMapKind = lab.Kind{APIVersion: "v1", Name: "ConfigMap", Plural: "configmaps"}
)

// store writes a revision of the release web as Helm does. The end-to-end tests read Helm's own.
func (s *setup) store(revision int, status, record string) labtest.Object {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(record))
	labtest.Must(s.t, writer.Close())
	name := fmt.Sprint("sh.helm.release.v1.web.v", revision)
	s.Call(http.MethodPost, secretKind.Collection(s.Name), map[string]any{
		"metadata": map[string]any{"name": name, "labels": keys{"owner": "helm", "name": "web", "status": status, "version": fmt.Sprint(revision)}},
		"type":     "helm.sh/release.v1", "stringData": keys{"release": base64.StdEncoding.EncodeToString(packed.Bytes())},
	})
	return s.Object(secretKind, name)
}

func record(documents ...string) string {
	return encode.Readable(map[string]any{"name": "web", "info": keys{"description": "made-up-word"}, "manifest": "---\n# Source: empty\n---\n" + strings.Join(documents, "\n---\n")}, "")
}

func document(kind lab.Kind, name, more string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s%s}", kind.APIVersion, kind.Name, name, more)
}

func wholeRelease(more keys) keys {
	query := keys{"kind": "", "name": "", "release": "Web"}
	maps.Copy(query, more)
	return query
}

const webPods = `"spec": {"selector": {"matchLabels": {"app": "web"}}, "template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "a", "image": "a"}]}}}`

const jobSpec = `"spec": {"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}}}`

func TestReleaseIsReadyWhenAllItsObjectsAre(t *testing.T) {
	s := newSetup(t)
	other := labtest.NewSpace(t)
	manifest := record(
		document(lab.Deployment, "web", "}"), document(secretKind, "web", "}, stringData: {a: made-up-word}"), document(lab.Widget, "web", "}"),
		"{apiVersion: v1, kind: List, items: ["+document(lab.Service, "a", "}")+", "+document(lab.Service, "b", "}")+"]}",
		document(lab.Service, "a", ", namespace: "+other.Name+"}"), document(lab.Job, "seed", "}, spec: {ttlSecondsAfterFinished: 0}"),
		"{apiVersion: v1, kind: Namespace, metadata: {name: default}}",
	)
	s.store(9, "superseded", record())
	revision := s.store(10, "pending-upgrade", manifest)
	gate := s.gate(wholeRelease(keys{"except": "widget"})).says("is pending-upgrade at revision 10")

	deployment, a := s.Create(lab.Deployment, "web", webPods), s.Service("a", ip)
	s.Service("unrelated")
	s.Create(secretKind, "web", `"data": {}`)
	seed := s.Create(lab.Job, "seed", jobSpec)
	seed.Report("Completed", "Job completed")
	seed.Delete()
	other.Service("a", ip)
	s.Widget("web", "{}")
	deployment.Warn("FailedCreate", "exceeded quota")
	s.Create(lab.Pod, "web-1", `"spec": {"containers": [{"name": "a", "image": "a"}]}`).Patch(`{"metadata": {"labels": {"app": "web"}}}`)
	s.Pods("app=web", 1)[0].SetPod(lab.Waiting)
	revision.Patch(`{"metadata": {"labels": {"status": "deployed"}}}`)
	gate.says("5 of 7 objects are ready").says("seed has completed and is gone").says("web: Pod web-1 has its container a in ImagePullBackOff").says("web: Warning FailedCreate")
	s.gate(wholeRelease(keys{"timeout": "0"})).fails("release-held-up")

	a.Delete()
	gate.says("4 of 7 objects are ready")
	s.Service("a", ip)
	s.Service("b", ip)
	deployment.SetStatus(`{"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}`)
	labtest.Lacks(t, gate.exits(exitHeld).stderr.String(), "made-up-word")

	before := len(s.Requests())
	s.command("", "wait", "--release", "web", "-n", s.Name, "--except", "Widget/WEB").returns(keys{"name": "web", "status": `{"revision":10,"status":"deployed"}`})
	labtest.Equal(t, "requests", slices.Sorted(slices.Values(s.Requests()[before:])), []string{
		"get secrets", "get secrets", "list deployments", "list events", "list events", "list events", "list jobs", "list secrets", "list secrets", "list services",
	})
}

func TestReleaseThatCannotBeAwaited(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*setup, keys){
		"release-failed":    func(s *setup, _ keys) { s.store(2, "failed", record()) },
		"release-not-found": func(_ *setup, query keys) { query["timeout"] = "0" },
		"release-forbidden": func(_ *setup, query keys) { query["token"], query["timeout"] = lab.Reader, "0" },
		"release-too-large": func(s *setup, _ keys) { s.store(1, "deployed", strings.Repeat(" ", 65<<20)) },
		"release-not-yaml":  func(s *setup, _ keys) { s.store(1, "deployed", record("made-up-word: [")) },
		"release-too-dense": func(s *setup, _ keys) { s.store(1, "deployed", record("a: ["+strings.Repeat("0,", 10<<20)+"]")) },
		"release-too-many": func(s *setup, _ keys) {
			s.store(1, "deployed", record(slices.Repeat([]string{document(configMapKind, "web", "}")}, protocol.MaxObjects+1)...))
		},
		"release-gone-on": func(s *setup, query keys) {
			s.store(3, "pending-rollback", record())
			query["revision"] = "2"
		},
		"release-rolled-back": func(s *setup, query keys) {
			s.store(3, "deployed", `{"name": "web", "info": {"description": "Rollback to 1"}}`)
			query["revision"], query["refuse_rollback"] = "3", "true"
		},
		"release-of-another-cluster": func(s *setup, query keys) {
			s.store(1, "deployed", `{"name": "web", "info": {"first_deployed": "2026-01-02T03:04:05.678+01:00"}}`)
			query["revision"], query["first_deployed"] = "1", "1700000000"
		},
		"release-job-failed": func(s *setup, _ keys) {
			s.store(1, "deployed", record(document(lab.Job, "migrate", "}")))
			job := s.Create(lab.Job, "migrate", jobSpec)
			job.Report("Completed", "An earlier run")
			job.Warn("BackoffLimitExceeded", "Job has reached the specified backoff limit")
			job.Delete()
		},
		"release-in-configmaps": func(s *setup, _ keys) {
			s.Create(configMapKind, "web", `"data": {}`).Patch(`{"metadata": {"labels": {"owner": "helm", "name": "web"}}}`)
		},
		"release-has-a-failure": func(s *setup, _ keys) {
			s.store(1, "deployed", record(document(lab.Widget, "web", "}"), "{apiVersion: absent.example.com/v1, kind: Thing, metadata: {name: web}}"))
			s.Widget("web", `{"conditions": [{"type": "Stalled", "status": "True"}]}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, query := newSetup(t), keys{protocol.KeyVersion: ""}
			prepare(s, query)
			s.command(s.query(wholeRelease(query)), "read").fails(name)
		})
	}
	s := setupIn(t, labtest.NewSpace(t))
	s.start(wholeRelease(keys{"kind": "Job", "address": "ip", "except": "/web"})).isRefused("release-with-other-keys")
}

func TestReleaseLooksUpEachObjectWhereHelmPutIt(t *testing.T) {
	s, objects := newSetup(t), labtest.NewSpace(t)
	budgetKind := lab.Kind{APIVersion: "policy/v1", Name: "PodDisruptionBudget", Plural: "poddisruptionbudgets"}
	s.store(1, "deployed", encode.Readable(keys{"name": "web", "namespace": objects.Name, "manifest": strings.Join([]string{
		"{apiVersion: v1, kind: ConfigMapList, items: [{metadata: {name: settings, labels: {a: b, a: twice}}}]}",
		"{apiVersion: v1, kind: Namespace, metadata: {name: default, namespace: No_Such}}",
		document(lab.Job, "later", "}, spec: {suspend: true}"), document(lab.Deployment, "web", "}, spec: {paused: true}"), document(budgetKind, "web", "}"),
	}, "\n---\n")}, ""))
	objects.Create(lab.Job, "later", jobSpec)
	objects.Create(lab.Deployment, "web", webPods)
	objects.Create(budgetKind, "web", `"spec": {"minAvailable": 1}`).SetStatus(`{"observedGeneration": 1, "desiredHealthy": 1, "expectedPods": 0}`)
	gate := s.gate(wholeRelease(nil)).says("ConfigMap " + objects.Name + "/settings was not found")
	objects.Create(configMapKind, "settings", `"data": {}`)
	labtest.Contains(t, gate.exits(exitHeld).stderr.String(), "later is suspended by its manifest", "web is paused by its manifest", "web is for no pods")
}

func TestJobThatWasSeenToCompleteMayGo(t *testing.T) {
	s := newSetup(t)
	s.store(1, "deployed", record(document(lab.Job, "web", "}"), document(lab.Service, "web", "}")))
	job, service := s.Create(lab.Job, "web", jobSpec), s.Service("web")
	gate := s.gate(wholeRelease(nil)).asked("watch", 3)
	job.SetStatus(`{"startTime": "2026-01-01T00:00:00Z", "completionTime": "2026-01-01T00:00:00Z", "succeeded": 1,
		"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}`).Delete()
	gate.says("has completed and is gone")
	service.Assign(ip)
	gate.exits(exitHeld)
}

func TestReleaseHoldsOnlyForABalancerWhoseDecidingPartsChanged(t *testing.T) {
	s := newSetup(t)
	service := s.Service("web", ip)
	deploy := func(revision int, annotations string) {
		s.store(revision, "deployed", record(document(lab.Service, "web", ", annotations: "+annotations+"}")))
		service.Patch(`{"metadata": {"annotations": ` + annotations + `}}`)
	}
	deploy(1, `{"version": "1"}`)
	nextSecond()
	deploy(2, `{"version": "2"}`)
	s.gate(wholeRelease(keys{"move_timeout": "1h"})).exits(exitHeld)

	const internal = `{"` + lab.SchemeAnnotation + `": "internal", "version": `
	deploy(3, internal+`"3"}`)
	deploy(4, internal+`"4"}`)
	holding := s.gate(wholeRelease(keys{"move_timeout": "1h"})).says("includes Service " + s.Name + "/web, which still has its address from before the edit")
	service.Warn("SyncLoadBalancerFailed", "no private subnet")
	// By now, that revision is long past.
	labtest.Contains(t, s.gate(wholeRelease(keys{"move_timeout": "1ms", "timeout": "2s"})).exits(exitFailed).stderr.String(), "no private subnet")
	service.Assign("192.0.2.20")
	holding.exits(exitHeld)
}

func TestBusyServerCostsOnlyTheListsThatItRefuses(t *testing.T) {
	s := newSetup(t)
	const count = 40
	var documents []string
	for i := range count {
		documents = append(documents, document(lab.Service, "web", fmt.Sprintf(", namespace: absent-%d}", i)))
	}
	s.store(1, "deployed", record(documents...))
	var underWay atomic.Int64
	server := s.scripted(func(_ bool, n int64) http.HandlerFunc {
		defer underWay.Add(-1)
		if underWay.Add(1) > 8 {
			t.Error("more than 8 requests are under way")
		}
		time.Sleep(20 * time.Millisecond)
		if n%5 == 0 && n < count {
			return refuse(http.StatusTooManyRequests)
		}
		return nil
	})
	printed := s.gate(wholeRelease(keys{"config_path": server.kubeconfig, "timeout": "0"})).exits(exitFailed).stderr.String()
	labtest.Contains(t, printed, "0 of 40 objects are ready")
	labtest.Equal(t, "the requests are fewer than two rounds of lists", server.requests.Load() < 2*count, true)
}
