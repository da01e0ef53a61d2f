package labtest

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Node adds a Node that is ready and has no taint, as a DaemonSet needs. Every namespace of the lab sees it.
func (s *Space) Node(name string) {
	s.t.Helper()
	const nodes = "/api/v1/nodes"
	s.ensure(nodes, name, `"status": {"conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady"}]}`)
	// The API server gives each new Node the not-ready taint.
	s.Call(http.MethodPatch, nodes+"/"+name, fmt.Sprintf(`{
		"metadata": {"labels": {"kubernetes.io/hostname": %q, "kubernetes.io/os": "linux"}}, "spec": {"taints": null}}`, name))
}

// Pods waits until exactly count Pods match a label selector, and returns them in the order of their names.
func (s *Space) Pods(selector string, count int) (pods []Object) {
	s.t.Helper()
	Eventually(s.t, fmt.Sprintf("%d Pods match %s", count, selector), func() bool {
		list := s.Call(http.MethodGet, lab.Pod.Collection(s.Name)+"?labelSelector="+url.QueryEscape(selector), nil)
		pods = lists.Map(Strings(list.Get("items.#.metadata.name")), func(name string) Object { return s.Object(lab.Pod, name) })
		return len(pods) == count
	})
	return pods
}

// SetPod is Lab.SetPod that must succeed.
func (o Object) SetPod(state string) {
	o.space.t.Helper()
	Must(o.space.t, o.space.Lab.SetPod(o.Get(), state))
}
