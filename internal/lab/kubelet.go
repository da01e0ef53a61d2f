package lab

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lists"
)

// The states of a container that SetPod takes.
const (
	Running   = `{"running": {}}`
	Waiting   = `{"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}}`
	Completed = `{"terminated": {"exitCode": 0, "reason": "Completed"}}`
)

// SetPod writes a Pod's status as a kubelet would, with every container in the same state. It is ready if that is Running.
func (l *Lab) SetPod(pod gjson.Result, state string) error {
	containers := lists.Map(pod.Get("spec.containers").Array(), func(container gjson.Result) string {
		return fmt.Sprintf(`{"name": %s, "image": %s, "ready": %t, "state": %s}`, container.Get("name").Raw, container.Get("image").Raw, state == Running, state)
	})
	_, err := l.Call(http.MethodPatch, Pod.Collection(pod.Get("metadata.namespace").Str)+"/"+pod.Get("metadata.name").Str+"/status", fmt.Sprintf(
		`{"status": {"phase": %q, "conditions": [{"type": "Ready", "status": %q, "lastTransitionTime": %q}], "containerStatuses": [%s]}}`,
		map[string]string{Running: "Running", Waiting: "Pending", Completed: "Succeeded"}[state],
		map[bool]string{true: "True", false: "False"}[state == Running], time.Now().UTC().Format(time.RFC3339), strings.Join(containers, ",")))
	return err
}

// RunPods stands in for a kubelet in a namespace until stop is called. Each Pod gets ready after delay, unless the name
// of its first image holds "broken".
func (l *Lab) RunPods(namespace string, delay time.Duration) (stop func()) {
	return l.Control(namespace, delay, []Kind{Pod}, func(_ Kind, pod gjson.Result) error {
		if strings.Contains(pod.Get("spec.containers.0.image").Str, "broken") {
			return l.SetPod(pod, Waiting)
		}
		return l.SetPod(pod, Running)
	})
}
