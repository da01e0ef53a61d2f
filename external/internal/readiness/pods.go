package readiness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

// PodSelector spells a workload's selector for a request, or returns "" if the object has none.
func (c *Check) PodSelector() string {
	var parsed metav1.LabelSelector
	if c.kind.PodTemplatePath() == "" || json.Unmarshal([]byte(c.spec.Get("selector").Raw), &parsed) != nil {
		return ""
	}
	labels, err := metav1.LabelSelectorAsSelector(&parsed)
	if err != nil {
		return ""
	}
	return labels.String()
}

// PodTrouble completes a sentence about a pod that is neither ready nor done, and is "" for any other.
// stuck is false if the pod may only be starting.
func PodTrouble(pod gjson.Result) (trouble string, stuck bool) {
	status := pod.Get("status")
	phase := status.Get("phase").Str
	if phase == "Succeeded" || phase != "Failed" && status.Get(`conditions.#(type=="Ready").status`).Str == "True" {
		return "", false
	}
	for _, container := range slices.Concat(status.Get("initContainerStatuses").Array(), status.Get("containerStatuses").Array()) {
		name, waiting, ended := container.Get("name").Str, container.Get("state.waiting"), container.Get("state.terminated")
		if !slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, waiting.Get("reason").Str) {
			return phrase.OneLine(fmt.Sprintf("has its container %s in %s", name, reasonOf(waiting))), true
		}
		if code := ended.Get("exitCode").Int(); code != 0 {
			return phrase.OneLine(fmt.Sprintf("had its container %s exit with status %d (%s)", name, code, cmp.Or(ended.Get("reason").Str, "Error"))), true
		}
	}
	if scheduled := status.Get(`conditions.#(type=="PodScheduled")`); scheduled.Get("status").Str == "False" {
		return phrase.OneLine("is " + cmp.Or(reasonOf(scheduled), "not scheduled")), true
	}
	switch phase {
	case "Failed":
		return phrase.OneLine("has ended: " + cmp.Or(reasonOf(status), "Failed")), true
	case "Running":
		return "is running, but not ready", false
	}
	return "has not started", false
}

func reasonOf(state gjson.Result) string {
	return strings.TrimSuffix(fmt.Sprintf("%s (%s)", state.Get("reason").Str, state.Get("message").Str), " ()")
}
