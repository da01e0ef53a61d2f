package lab_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// waitFor runs kubestatus for the object called web, and returns its result.
func waitFor(t *testing.T, s *labtest.Space, query map[string]string) gjson.Result {
	t.Helper()
	query["name"], query["namespace"], query["timeout"] = "web", s.Name, "1m"
	text, err := json.Marshal(query)
	labtest.Must(t, err)
	command := s.Lab.Command(t.Context(), "", nil, labtest.Program(t))
	command.Stdin = bytes.NewReader(text)
	result, err := lab.Output(command)
	labtest.Must(t, err)
	return gjson.Parse(result)
}

// workloadSpec returns a spec whose Pods have the label app. podSpec and more are JSON members, each ending in a comma.
func workloadSpec(app, podSpec, more string) string {
	return fmt.Sprintf(`"spec": {%[3]s "template": {"metadata": {"labels": {"app": %[1]q}},
		"spec": {%[2]s "containers": [{"name": "app", "image": "app"}]}}}`, app, podSpec, more)
}

func TestControllerManagerRunsWorkloads(t *testing.T) {
	t.Parallel()
	s := labtest.NewSpaceIn(t, labtest.NewLab(t))
	labtest.Must(t, s.Lab.StartControllerManager(t.Context()))

	s.Create(lab.Deployment, "web", workloadSpec("deployment", "", `"replicas": 2, "selector": {"matchLabels": {"app": "deployment"}},`))
	pods := s.Pods("app=deployment", 2)
	pods[0].SetPod(lab.Running)
	pods[1].SetPod(lab.Waiting)
	labtest.Equal(t, "the reason", pods[1].Get().Get("status.containerStatuses.0.state.waiting.reason").Str, "ImagePullBackOff")
	result := waitFor(t, s, map[string]string{"kind": "Deployment", "condition": "Available=False", "field.ready": "status.readyReplicas"})
	labtest.Equal(t, "ready Pods while one is waiting", result.Get("ready").Str, "1")
	pods[1].SetPod(lab.Running)
	result = waitFor(t, s, map[string]string{"kind": "Deployment", "condition": "Available", "field.available": "status.availableReplicas"})
	labtest.Equal(t, "available Pods", result.Get("available").Str, "2")

	s.Node("a")
	s.Create(lab.DaemonSet, "web", workloadSpec("daemonset", "", `"selector": {"matchLabels": {"app": "daemonset"}},`))
	s.Pods("app=daemonset", 1)[0].SetPod(lab.Running)
	waitFor(t, s, map[string]string{"kind": "DaemonSet", "field.ready": "status.numberReady", "match.ready": "^1$"})

	s.Create(lab.Job, "web", workloadSpec("job", `"restartPolicy": "Never",`, ""))
	s.Pods("app=job", 1)[0].SetPod(lab.Completed)
	waitFor(t, s, map[string]string{"kind": "Job", "condition": "Complete"})
}
