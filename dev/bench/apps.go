package main

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
)

const (
	appSize = 60
	// objectsEach is how many objects each part of an app has.
	objectsEach = 3
	rolloutTime = time.Second
)

// appObjects returns that many objects as JSON: a ConfigMap, a Service and a Deployment for each part of the app.
func appObjects(namespace string, size int) (objects []string) {
	for _, name := range names(size / objectsEach) {
		fill := strings.NewReplacer("METADATA", fmt.Sprintf(`"metadata": {"name": %q, "namespace": %q}`, name, namespace), "NAME", name)
		objects = append(objects,
			fill.Replace(`{"apiVersion": "v1", "kind": "ConfigMap", METADATA, "data": {"level": "info"}}`),
			fill.Replace(`{"apiVersion": "v1", "kind": "Service", METADATA, "spec": {"selector": {"app": "NAME"}, "ports": [{"port": 80}]}}`),
			fill.Replace(`{"apiVersion": "apps/v1", "kind": "Deployment", METADATA, "spec": {"selector": {"matchLabels": {"app": "NAME"}},
				"template": {"metadata": {"labels": {"app": "NAME"}},
				"spec": {"containers": [{"name": "web", "image": "web:1", "envFrom": [{"configMapRef": {"name": "NAME"}}]}]}}}}`))
	}
	return objects
}

func (b *bench) finishRollout(namespace, name string) error {
	_, err := b.lab.Call(http.MethodPatch, lab.Deployment.Collection(namespace)+"/"+name+"/status",
		`{"status": {"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}}`)
	return err
}

// finishRollouts stands in for the controller of Deployments in a namespace, until the part of the benchmark ends.
func (b *bench) finishRollouts(namespace string) {
	b.stops = append(b.stops, b.lab.Control(namespace, rolloutTime, []lab.Kind{lab.Deployment}, func(_ lab.Kind, deployment gjson.Result) error {
		return b.finishRollout(namespace, deployment.Get("metadata.name").Str)
	}))
}

// measureRelease deploys an app through a Release, and through manifests with the provider's own wait.
func (b *bench) measureRelease() error {
	times, err := b.timeAppliesAndPlans(func(round int) (string, error) {
		namespace := fmt.Sprint("release-", round)
		b.finishRollouts(namespace)
		return b.stack(stackRequest{Sort: "release", Namespace: namespace, Size: appSize, Ready: true})
	}, func(round int) (string, error) {
		namespace := fmt.Sprint("wait-blocks-", round)
		b.finishRollouts(namespace)
		var text strings.Builder
		for i, object := range appObjects(namespace, appSize) {
			wait := map[string]string{"Deployment": "wait { rollout = true }"}[gjson.Get(object, "kind").Str]
			fmt.Fprintf(&text, "resource \"kubernetes_manifest\" \"object%d\" {\nmanifest = %s\n%s\n}\n", i, object, wait)
		}
		return b.project(namespace, text.String())
	})
	if err == nil {
		b.compare("First apply, 60 objects through Release", times[0].apply, "wait {}", times[1].apply, 4)
		b.compare("Steady plan, 60 objects through Release", times[0].plan, "wait {}", times[1].plan, 10)
	}
	return err
}

// measureManifests plans an app with Ready and without.
func (b *bench) measureManifests() error {
	var plans []func() *exec.Cmd
	for _, ready := range []bool{true, false} {
		namespace := fmt.Sprint("manifests-", ready)
		b.finishRollouts(namespace)
		dir, err := b.stack(stackRequest{Sort: "manifests", Namespace: namespace, Size: appSize, Ready: ready})
		if err != nil {
			return err
		}
		if _, err := lab.Output(b.apply(dir)); err != nil {
			return err
		}
		plans = append(plans, b.steadyPlan(dir))
	}
	times, err := medianTimes(3, plans...)
	if err == nil {
		b.checkAtMost("Steady plan, 60 objects through Manifests", times[0], "with no waits", times[1], 1.3)
	}
	return err
}

// releaseCost is what the program spends on a release.
type releaseCost struct {
	logins int
	// cpu and memory are of a wait that sees each rollout finish. whole is a run that finds them finished.
	cpu, memory, whole amount
}

// measureLargeRelease runs the program by itself on a release of 60 objects, and on one of 600.
func (b *bench) measureLargeRelease() error {
	usual, err := b.costOfRelease(appSize)
	if err != nil {
		return err
	}
	tenfold, err := b.costOfRelease(10 * appSize)
	if err != nil {
		return err
	}
	b.check("Logins, a release of 60 objects and of 600", fmt.Sprintf("%d and %d", usual.logins, tenfold.logins), "", "", "1 and 1", usual.logins == 1 && tenfold.logins == 1)
	b.checkGrowth("Whole process, a ready release of 600 objects", tenfold.whole, "of 60", usual.whole)
	b.checkGrowth("CPU time, waiting for a release of 600 objects", tenfold.cpu, "of 60", usual.cpu)
	b.checkGrowth("Peak memory, waiting for a release of 600 objects", tenfold.memory, "of 60", usual.memory)
	return nil
}

func (b *bench) costOfRelease(size int) (cost releaseCost, err error) {
	namespace := fmt.Sprint("release-of-", size)
	dir, err := b.stack(stackRequest{Sort: "release", Namespace: namespace, Size: size})
	if err != nil {
		return cost, err
	}
	if _, err := lab.Output(b.apply(dir)); err != nil {
		return cost, err
	}
	login := b.newLogin(namespace, 0)
	wait := b.query(namespace, fmt.Sprintf(`"release": "app", "host": %q, "insecure": "true", "exec": %q`, b.lab.URL, login.exec))
	wait.Env = append(wait.Env, "KUBE_CONFIG_PATH=")
	if err := b.startWatching(namespace, wait); err != nil {
		return cost, err
	}
	for _, name := range names(size / objectsEach) {
		cost.memory = peakMemory(wait)
		err = errors.Join(err, b.finishRollout(namespace, name))
	}
	if err = errors.Join(err, wait.Wait()); err != nil {
		return cost, err
	}
	cost.logins, cost.cpu = login.takeCount(), milliseconds(wait.ProcessState.UserTime()+wait.ProcessState.SystemTime())
	cost.whole, err = medianTime(11, func() *exec.Cmd { return b.query(namespace, `"release": "app"`) })
	return cost, err
}
