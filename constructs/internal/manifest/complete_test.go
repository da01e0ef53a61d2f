package manifest

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func completed(t *testing.T, text string, computed ...string) (Object, *Completion) {
	t.Helper()
	var object Object
	labtest.Must(t, yaml.Unmarshal([]byte(text), &object))
	return object, object.Complete(computed, "given", Circumstances{SeeDrift: true})
}

func at(object Object, path string) string {
	text, _ := json.Marshal(object)
	return gjson.GetBytes(text, path).Raw
}

func pod(container string) string {
	return "{apiVersion: v1, kind: Pod, spec: {containers: [" + container + "]}}"
}

func TestCompleteWritesWhatTheServerStores(t *testing.T) {
	const container = "spec.containers.0"
	for _, c := range [][3]string{
		{pod("{resources: {limits: {a: 0.5, b: 1024Mi, c: 1000, d: 0.0001, e: 2, f: lots, g: '${var.g}'}}}"), container + ".resources.limits",
			`{"a":"500m","b":"1Gi","c":"1k","d":"1m","e":2,"f":"lots","g":"${var.g}"}`},
		{pod(`{env: [{name: A, value: ""}, {name: B, value: 0}], args: [], tty: false, securityContext: {privileged: false, runAsUser: 0}}`), container,
			`{"env":[{"name":"A"},{"name":"B","value":0}],"securityContext":{"privileged":false,"runAsUser":0}}`},
		{pod("{image: a}, {image: 'a:latest'}, {image: 'host:5000/a'}, {image: 'a:1'}, {image: 'a@sha256:0'}, {image: a, imagePullPolicy: Never}"),
			"spec.containers.#.[imagePullPolicy]", `[["Always"],["Always"],["Always"],[],[],["Never"]]`},
		{"{apiVersion: v1, kind: PersistentVolumeClaim, spec: {storageClassName: '', resources: {requests: {storage: 1.5Gi}}}}", "spec",
			`{"resources":{"requests":{"storage":"1536Mi"}},"storageClassName":""}`},
		{"{apiVersion: v1, kind: ConfigMap, data: {sizeLimit: 1024Mi, empty: ''}}", "data", `{"empty":"","sizeLimit":"1024Mi"}`},
		{"{apiVersion: example.com/v1, kind: Pod, spec: {containers: [{tty: false}]}}", container, `{"tty":false}`},
		{"{apiVersion: v1, kind: Service, spec: {clusterIP: None, ports: [{port: 80}, {port: 81, targetPort: a}]}}", "spec.ports",
			`[{"port":80,"targetPort":80},{"port":81,"targetPort":"a"}]`},
	} {
		object, _ := completed(t, c[0])
		labtest.Equal(t, c[0], at(object, c[1]), c[2])
	}
}

func TestCompleteLeavesUsersComputedFieldsAlone(t *testing.T) {
	text := pod("{resources: {limits: {cpu: 0.5}, requests: {cpu: 0.5}}}")
	object, _ := completed(t, text, `spec.containers[0].resources.limits["cpu"]`)
	labtest.Equal(t, "resources", at(object, "spec.containers.0.resources"), `{"limits":{"cpu":0.5},"requests":{"cpu":"500m"}}`)
}

func TestOnlyWhatTheServerChoosesIsComputed(t *testing.T) {
	for spec, want := range map[string][]string{
		"type: LoadBalancer":                               {"spec.ports"},
		"type: '${var.type}'":                              {"spec.ports"},
		"type: LoadBalancer, externalTrafficPolicy: Local": {"spec.healthCheckNodePort", "spec.ports"},
		"selector: {a: b}":                                 {"spec.externalTrafficPolicy", "spec.ports[0].nodePort"},
	} {
		_, completion := completed(t, "{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}], "+spec+"}}")
		labtest.Equal(t, spec, completion.Computed, want)
	}
}
