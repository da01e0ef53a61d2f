package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// rollout is workload web, under the real controller manager.
type rollout struct {
	*setup
	labtest.Object
	kind lab.Kind
}

func (s *setup) rollout(kind lab.Kind, spec string) rollout {
	return rollout{s, s.Create(kind, "web", `"spec": {`+spec+` "selector": {"matchLabels": {"app": "web"}},
		"template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "app", "image": "app:1"}]}}}`), kind}
}

func (r rollout) setImage(image string) {
	r.Patch(fmt.Sprintf(`{"spec": {"template": {"spec": {"containers": [{"name": "app", "image": %q}]}}}}`, image))
}

// isDone asks kubectl and the program about one version of the workload, and fails the test if they disagree.
func (r rollout) isDone() bool {
	for {
		version := r.Get().Get("metadata.resourceVersion").Str
		theirs, err := lab.Output(r.Lab.Command(r.t.Context(), "", nil, "kubectl", "rollout", "status", r.kind.Plural+"/web", "-n", r.Name, "--watch=false"))
		ours := r.start(keys{"kind": r.kind.Name, "ready": "true", "timeout": "0"})
		if <-ours.ended; version != r.Get().Get("metadata.resourceVersion").Str {
			continue
		}
		done := err == nil && !strings.Contains(theirs, "Waiting")
		if done != ours.command.ProcessState.Success() {
			r.t.Fatalf("kubectl printed %q, and we %q", theirs, &ours.stderr)
		}
		return done
	}
}

// finish plays the kubelet for one new pod at a time, and compares the verdicts at each step.
func (r rollout) finish(what string) {
	labtest.Equal(r.t, what+" is done before any new pod is ready", r.isDone(), false)
	labtest.Eventually(r.t, what+" is done", func() bool {
		if pod := r.Call(http.MethodGet, lab.Pod.Collection(r.Name), nil).Get(`items.#(status.phase=="Pending").metadata.name`); pod.Exists() {
			r.setup.Object(lab.Pod, pod.Str).SetPod(lab.Running)
		}
		return r.isDone()
	})
}

func TestReadyAgreesWithKubectlRolloutStatus(t *testing.T) {
	t.Parallel()
	cluster := labtest.NewLab(t)
	labtest.Must(t, cluster.StartControllerManager(t.Context()))
	for name, test := range map[string]func(*setup){
		"rolling update and scale-up": func(s *setup) {
			r := s.rollout(lab.Deployment, `"replicas": 2,`)
			r.finish("the first rollout")
			r.setImage("app:2")
			r.finish("a rolling update")
			r.Patch(`{"spec": {"replicas": 3}}`)
			r.finish("a scale-up")
		},
		"Recreate": func(s *setup) {
			r := s.rollout(lab.Deployment, `"replicas": 1, "strategy": {"type": "Recreate"},`)
			r.finish("the first rollout")
			r.setImage("app:2")
			r.finish("a Recreate")
		},
		"partition": func(s *setup) {
			r := s.rollout(lab.StatefulSet, `"replicas": 2, "serviceName": "web", "updateStrategy": {"rollingUpdate": {"partition": 1}},`)
			r.finish("the first rollout")
			r.setImage("app:2")
			r.finish("a partition")
			labtest.Equal(s.t, "updated pods", r.Get().Get("status.updatedReplicas").Int(), 1)
		},
		"DaemonSet": func(s *setup) {
			s.Node("a")
			s.rollout(lab.DaemonSet, "").finish("the first rollout")
		},
		"stuck": func(s *setup) {
			r := s.rollout(lab.Deployment, `"replicas": 1,`)
			r.finish("the first rollout")
			r.setImage("absent")
			query := keys{"kind": "deploy", "ready": "true"}
			gate := s.gate(query)
			for _, pod := range s.Pods("app=web", 2) {
				if pod.Get().Get("spec.containers.0.image").Str == "absent" {
					pod.SetPod(lab.Waiting)
				}
			}
			gate.says("has its container app in ImagePullBackOff (no such image)")
			r.Patch(`{"spec": {"progressDeadlineSeconds": 1}}`)
			gate.exits(exitFailed)
			labtest.Contains(s.t, s.start(query).exits(exitFailed).stderr.String(), "has failed", "ProgressDeadlineExceeded", "Pod web-", "ImagePullBackOff")
			labtest.Equal(s.t, "a stuck rollout is done", r.isDone(), false)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(setupIn(t, labtest.NewSpaceIn(t, cluster)))
		})
	}
}

func TestKindThatCanHaveNoStatusIsReadyOnceItExists(t *testing.T) {
	s := newSetup(t)
	group := s.Name + ".example.com"
	const closed = `{"type": "object", "properties": {"spec": {"type": "object"}}}`
	plain, withSubresource := lab.Kind{APIVersion: group + "/v1", Name: "Plain", Plural: "plains"}, lab.Kind{APIVersion: "b." + group + "/v1", Name: "Served", Plural: "serveds"}
	labtest.Must(t, s.Lab.Install(withSubresource, closed))
	s.Call(http.MethodPost, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", fmt.Sprintf(`{"metadata": {"name": "plains.%s"}, "spec": {"group": %[1]q,
		"scope": "Namespaced", "names": {"kind": "Plain", "plural": "plains"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": %s}}]}}`, group, closed))
	s.start(keys{"kind": "crd", "name": "plains." + group, "ready": "true"}).exits(exitHeld)
	for kind, want := range map[lab.Kind]int{plain: exitHeld, {APIVersion: "v1", Name: "ConfigMap", Plural: "configmaps"}: exitHeld, withSubresource: exitFailed, lab.Widget: exitFailed} {
		s.Create(kind, "web", `"spec": {}`)
		s.start(keys{"kind": kind.Name, "api_version": kind.APIVersion, "ready": "true", "timeout": "0"}).exits(want)
	}
	s.start(keys{"kind": "Widget", "ready": "true", "timeout": "0"}).fails("no-evidence")
}
