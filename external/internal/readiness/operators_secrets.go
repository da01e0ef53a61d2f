package readiness

import (
	"time"

	"github.com/tidwall/gjson"
)

var secretOperators = []operatorRow{
	// cert-manager/cert-manager: pkg/apis/certmanager/v1/types_certificaterequest.go, pkg/apis/acme/v1/types_order.go.
	{operator: "cert-manager", groups: "cert-manager.io", kinds: "CertificateRequest", rule: rule{
		conditions: []string{"Ready"}, failsIfTrue: []string{"Denied", "InvalidRequest"}, failsOn: []mark{{"Ready", "reason", "Failed"}},
	}},
	// The state "ready" is only ready to be finalized.
	{operator: "cert-manager", groups: "acme.cert-manager.io", kinds: "Order Challenge", rule: rule{
		states: []state{{at: "state", ready: []string{"valid"}, final: []string{"invalid", "expired", "errored"}}},
	}},

	// external-secrets/external-secrets: pkg/controllers/util/util.go, pkg/controllers/externalsecret, apis/generators.
	{operator: "External Secrets", groups: "external-secrets.io", kinds: "ExternalSecret", when: &choice{"that syncs once", syncsOnce}, rule: rule{
		conditions: []string{"Ready"},
	}},
	{operator: "External Secrets", groups: "external-secrets.io", kinds: "ExternalSecret PushSecret", rule: rule{
		conditions: []string{"Ready"}, generationAt: "syncedResourceVersion",
	}},
	{operator: "External Secrets", groups: "generators.external-secrets.io", kinds: "*", rule: noStatus},
}

// syncsOnce is true of an ExternalSecret that its controller does not sync again after an edit.
func syncsOnce(spec gjson.Result) bool {
	policy := spec.Get("refreshPolicy").Str
	interval, err := time.ParseDuration(spec.Get("refreshInterval").Str)
	return policy == "CreatedOnce" || policy != "OnChange" && err == nil && interval <= 0
}
