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
	"testing"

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
	return toJSON(map[string]any{"name": "web", "info": keys{"description": "made-up-word"}, "manifest": "---\n# Source: empty\n---\n" + strings.Join(documents, "\n---\n")}, "")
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
	other.Service("a", ip)
	s.Widget("web", "{}")
	deployment.Warn("FailedCreate", "exceeded quota")
	s.Create(lab.Pod, "web-1", `"spec": {"containers": [{"name": "a", "image": "a"}]}`).Patch(`{"metadata": {"labels": {"app": "web"}}}`)
	s.Pods("app=web", 1)[0].SetWaiting("ImagePullBackOff", "no such image")
	revision.Patch(`{"metadata": {"labels": {"status": "deployed"}}}`)
	gate.says("5 of 7 objects are ready").says("seed has a TTL and is gone").says("web: Pod web-1 has its container a in ImagePullBackOff").says("web: Warning FailedCreate")
	s.gate(wholeRelease(keys{"timeout": "0"})).fails("release-held-up")

	a.Delete()
	gate.says("4 of 7 objects are ready")
	s.Service("a", ip)
	s.Service("b", ip)
	deployment.SetStatus(`{"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}`)
	labtest.Lacks(t, gate.exits(exitHeld).stderr.String(), "made-up-word")

	before := len(s.Requests())
	s.command("", "wait", "--release", "web", "-n", s.Name, "--except", "Widget/WEB").returns(keys{"name": "web", "status": `{"revision":10,"status":"deployed"}`})
	labtest.Equal(t, "requests", slices.Sorted(slices.Values(s.Requests()[before:])), []string{"get secrets", "list deployments", "list jobs", "list secrets", "list services"})
}

func TestReleaseThatCannotBeAwaited(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*setup, keys){
		"release-failed":    func(s *setup, _ keys) { s.store(2, "failed", record()) },
		"release-not-found": func(_ *setup, query keys) { query["timeout"] = "0" },
		"release-forbidden": func(_ *setup, query keys) { query["token"], query["timeout"] = lab.Reader, "0" },
		"release-too-large": func(s *setup, _ keys) { s.store(1, "deployed", strings.Repeat(" ", 65<<20)) },
		"release-not-yaml":  func(s *setup, _ keys) { s.store(1, "deployed", record("made-up-word: [")) },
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
