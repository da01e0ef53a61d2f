package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

var settingsKind = lab.Kind{APIVersion: "v1", Name: "ConfigMap", Plural: "configmaps"}

func webDeployment(image string) string {
	return fmt.Sprintf(`{"replicas": 2, "selector": {"matchLabels": {"app": "web"}}, "template": {
		"metadata": {"labels": {"app": "web"}, "annotations": {"a": "b"}}, "spec": {"containers": [{"name": "web", "image": %q}]}}}`, image)
}

func shopYAML(image string) string {
	return `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": ` + webDeployment(image) + `}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}, data: {a: b}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: skipped}}`
}

func TestAppIsAdoptedChangedByOthersRenamedAndDestroyed(t *testing.T) {
	forEachBinary(t, func(t *testing.T, p *labtest.Project) {
		deploy := func(suffix, image, password string, props kube.ManifestsProps, kept kube.ObjectOptions) {
			synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
				props.Cluster, props.Namespace, props.YAML = cluster, p.Name, shopYAML(image)
				props.Options = map[string]kube.ObjectOptions{"cm/skipped": {Skip: true}, "configmap/kept": kept}
				uid := kube.NewManifests(stack, "shop"+suffix, &props).Object("hpa", "web").Field("metadata.uid")
				newResource(stack, "terraform_data", "rule", map[string]any{"triggers_replace": uid})
				for _, name := range []string{"old", "new"} {
					secret := &kube.SecretProps{Cluster: cluster, Namespace: p.Name, Name: name, Data: map[string]string{"password": password}, Adopt: props.Adopt}
					if props.MovedFrom != "" {
						secret.MovedFrom = name
					}
					kube.NewSecret(stack, name+suffix, secret)
				}
			})
		}
		web, secret := p.Create(lab.Deployment, "web", `"spec": `+webDeployment("web:1")), p.Create(secretKind, "old", `"stringData": {"password": "made-up-0"}`)
		uids := func() []string {
			return []string{web.Get().Get("metadata.uid").Str, secret.Get().Get("metadata.uid").Str}
		}
		before := uids()
		deploy("", "web:1", "made-up-${1}", kube.ManifestsProps{Adopt: true}, kube.ObjectOptions{})
		p.Init()
		printed := p.Apply()
		labtest.Equal(t, "the image after adoption", web.Get().Get("spec.template.spec.containers.0.image").Str, "web:1")
		labtest.Equal(t, "the password", secret.Get().Get("data.password").Str, "bWFkZS11cC0kezF9")

		web.Patch(`{"spec": {"replicas": 7, "template": {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": "now"}},
			"spec": {"containers": [{"name": "web", "image": "by-hand:1"}]}}}}`)
		deploy("-renamed", "web:2", "made-up-2", kube.ManifestsProps{Force: true, MovedFrom: "shop"}, kube.ObjectOptions{Forget: true})
		printed += p.Apply()
		labtest.Contains(t, printed, "0 added, 3 changed, 0 destroyed")
		labtest.Equal(t, "the replicas and the image", web.Get().Get("spec.[replicas,template.spec.containers.0.image]").Raw, `[7,"web:2"]`)
		labtest.Equal(t, "the uids", uids(), before)
		p.MustBeSettled()

		labtest.Lacks(t, printed+p.Terraform("destroy", "-auto-approve"), "made-up", "bWFkZS11cC")
		labtest.Equal(t, "the ConfigMaps left", labtest.Strings(p.Call(http.MethodGet, settingsKind.Collection(p.Name), nil).Get("items.#.metadata.name")), []string{"kept"})
		labtest.Equal(t, "what was adopted is left", web.Exists() || secret.Exists(), false)
	})
}

// newControlledProject has a lab of its own, with kube-controller-manager.
func newControlledProject(t *testing.T) *labtest.Project {
	l := labtest.NewLab(t)
	labtest.Must(t, l.StartControllerManager(t.Context()))
	return labtest.NewProjectIn(t, labtest.NewSpaceIn(t, l))
}

func TestJobRunsOnceForEachVersionAndTakesItsPodsWithIt(t *testing.T) {
	t.Parallel()
	p := newControlledProject(t)
	deploy := func(spec, image string) {
		synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			kube.NewManifests(stack, "app", &kube.ManifestsProps{Cluster: cluster, Namespace: p.Name, YAML: strings.Join([]string{
				`{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {name: token, annotations: {kubernetes.io/service-account.name: migrate}}}`,
				`{apiVersion: v1, kind: ServiceAccount, metadata: {name: migrate}}`,
				fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {ttlSecondsAfterFinished: 0, %s template: {
					metadata: {labels: {app: migrate}}, spec: {restartPolicy: Never, containers: [{name: a, image: %q}]}}}}`, spec, image),
			}, "\n---\n")})
		})
	}
	job := p.Object(lab.Job, "migrate")
	deploy("", "migrate:1")
	p.Init()
	p.Apply()
	p.Pods("app=migrate", 1)[0].SetPod(lab.Completed)
	labtest.Equal(t, "it has a TTL", job.Get().Get("spec.ttlSecondsAfterFinished").Exists(), false)
	labtest.Eventually(t, "the token is issued", func() bool { return p.Object(secretKind, "token").Get().Get("data.token").Exists() })

	first := job.Get().Get("metadata.uid").Str
	deploy("backoffLimit: 2,", "migrate:1")
	p.Apply()
	labtest.Equal(t, "the Job after an edit that the server allows", job.Get().Get("metadata.uid").Str, first)
	deploy("backoffLimit: 2,", "migrate:2")
	p.Apply()
	labtest.Equal(t, "the only pod's image", p.Pods("app=migrate", 1)[0].Get().Get("spec.containers.0.image").Str, "migrate:2")
	p.MustBeSettled()
}

func TestUpgradeOfAReadyAppRestartsNothing(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	input(p, "namespace", p.Name)
	const done = `"2026-01-01T00:00:00Z"`
	// Each status holds for any later generation, so what the upgrade does shows in the specs.
	statuses := map[lab.Kind]string{
		lab.Deployment: `{"observedGeneration": 9, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}`,
		lab.DaemonSet:  `{"observedGeneration": 9}`,
		lab.Job: `{"startTime": ` + done + `, "completionTime": ` + done + `, "succeeded": 1,
			"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}`,
		autoscalerKind: `{"conditions": [{"type": "AbleToScale", "status": "True"}]}`,
		lab.Widget:     `{"ready": true}`,
	}
	t.Cleanup(p.Lab.Control(p.Name, 0, slices.Collect(maps.Keys(statuses)), func(kind lab.Kind, _ gjson.Result) error {
		_, err := p.Lab.Call(http.MethodPatch, kind.Collection(p.Name)+"/web/status", `{"status": `+statuses[kind]+`}`)
		return err
	}))
	objects := func() (all []string) {
		for _, kind := range []lab.Kind{lab.Deployment, lab.DaemonSet, autoscalerKind, policyKind, lab.Widget} {
			all = append(all, p.Object(kind, "web").Get().Get("[metadata.uid,spec]").Raw)
		}
		return append(all, p.Object(lab.Job, "web").Get().Get("[metadata.uid,spec.template]").Raw, attributeOf(p, "rule", "id"))
	}
	_, oldProgram := labtest.Release(t, labtest.Releases[1])
	useApp(t, withEnv(p, lab.WithProgram(oldProgram)...), testApp(t, "upgrade-app", labtest.Releases[1]), "upgrade")
	p.Init()
	p.Apply()
	before := objects()

	useApp(t, p, testApp(t, "upgrade-app", ""), "upgrade")
	changes := p.ApplyChanges().OfUser()
	labtest.Equal(t, "the number of changes", len(changes), 9)
	for address, action := range changes {
		if want := map[bool]string{true: "create", false: "update"}[strings.HasPrefix(address, "terraform_data.")]; action != want {
			t.Errorf("the upgrade plans to %s %s", action, address)
		}
	}
	labtest.Equal(t, "the objects", objects(), before)
	p.MustBeSettled()
}
