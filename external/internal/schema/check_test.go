package schema

import (
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestCheck(t *testing.T) {
	service, _ := BuiltIn(kinds.Kind{Version: "v1", Name: "Service"})
	const ip = "did you mean status.loadBalancer.ingress[0].ip?"
	for text, want := range map[string]string{
		"status.loadBalancer.ingress[0].ip":              "",
		"status.loadBalancer.ingress.#.ports.0.port":     "",
		`status.conditions[?(@.type=="Ready")].reason`:   "",
		`metadata.annotations["a.b"].@fromstr.anything`:  "",
		"metadata.managedFields[0].fieldsV1.any.thing":   "",
		"status.loadBalancer.ingress.#":                  "",
		"status.*.ingress":                               "",
		"$..ip":                                          "",
		"status.loadbalancer.ingress[0].ip":              `status has no field "loadbalancer"; ` + ip,
		"status.load_balancer[0].ingress[0].ip":          ip,
		"status.loadBalancer.ingress.ip":                 "status.loadBalancer.ingress is a list; " + ip,
		"status.ingress[0].ip":                           ip,
		"loadBalancer.ingress[0].ip":                     `Service has no field "loadBalancer"; ` + ip,
		"object.status.loadBalancer.ingress[0].ip":       ip,
		"status.loadBalancer.ingress[0].ip.value":        "is a plain value; " + ip,
		"metadata.annotations.cloud.google.com/neg":      `did you mean metadata.annotations["cloud.google.com/neg"]?`,
		"status.somethingElseEntirely":                   "it has conditions, loadBalancer",
		`status.conditions.#(type=="Ready").explanation`: "it has lastTransitionTime, message, observedGeneration, reason, status, type",
	} {
		path, err := fieldpath.Parse(text)
		labtest.Must(t, err)
		got := ""
		if mismatch := service.Check(path); mismatch != nil {
			got = mismatch.String()
		}
		if !strings.HasSuffix(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
