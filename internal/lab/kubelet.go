package lab

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// RunPods stands in for a kubelet in a namespace until stop is called. Each Pod gets ready after delay, unless the name
// of its first image holds "broken".
func (l *Lab) RunPods(namespace string, delay time.Duration) (stop func()) {
	return l.Control(namespace, delay, []Kind{Pod}, func(_ Kind, pod gjson.Result) error {
		container, status := pod.Get("spec.containers.0"), `{"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}`
		if strings.Contains(container.Get("image").Str, "broken") {
			status = fmt.Sprintf(`{"containerStatuses": [{"name": %s, "image": %s, "state": {"waiting": {"reason": "ImagePullBackOff"}}}]}`, container.Get("name").Raw, container.Get("image").Raw)
		}
		_, err := l.Call(http.MethodPatch, Pod.Collection(namespace)+"/"+pod.Get("metadata.name").Str+"/status", `{"status": `+status+`}`)
		return err
	})
}
