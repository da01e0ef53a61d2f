package readiness

import (
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

var securityOperators = []operatorRow{
	// cert-manager/cert-manager: pkg/apis/certmanager/v1/types_certificaterequest.go, pkg/apis/acme/v1/types_order.go.
	{operator: "cert-manager", groups: "cert-manager.io", kinds: "CertificateRequest", rule: rule{
		conditions: "Ready", failsOn: "Denied, InvalidRequest, Ready:reason=Failed",
	}},
	// The state "ready" is only ready to be finalized.
	{operator: "cert-manager", groups: "acme.cert-manager.io", kinds: "Order Challenge", rule: rule{
		states: []state{{at: "state", ready: "valid", final: "invalid, expired, errored"}},
	}},

	// external-secrets/external-secrets: pkg/controllers/util/util.go, pkg/controllers/externalsecret, apis/generators.
	{operator: "External Secrets", groups: "external-secrets.io", kinds: "ExternalSecret", when: syncsOnce, rule: rule{conditions: "Ready"}},
	{operator: "External Secrets", groups: "external-secrets.io", kinds: "ExternalSecret PushSecret", rule: rule{
		conditions: "Ready", generationAt: "syncedResourceVersion",
	}},
	{operator: "External Secrets", groups: "generators.external-secrets.io", kinds: "*", rule: noStatus},

	// open-policy-agent/gatekeeper: apis/status/v1beta1, pkg/controller/constrainttemplatestatus.
	{operator: "Gatekeeper", groups: "templates.gatekeeper.sh constraints.gatekeeper.sh mutations.gatekeeper.sh", kinds: "*", rule: rule{
		value: "status.byPod.0", check: gatekeeperPodsAgree,
	}},
}

// syncsOnce is true of an ExternalSecret that its controller does not sync again after an edit.
func syncsOnce(spec gjson.Result) bool {
	policy := spec.Get("refreshPolicy").Str
	interval, err := time.ParseDuration(spec.Get("refreshInterval").Str)
	return policy == "CreatedOnce" || policy != "OnChange" && err == nil && interval <= 0
}

// gatekeeperPodsAgree reads each pod's errors, since a template stays created after an edit that does not compile.
func gatekeeperPodsAgree(c *Check) {
	for _, pod := range c.status.Get("byPod").Array() {
		name := phrase.OneLine("pod " + pod.Get("id").Str)
		c.holdIfBehind(pod, name)
		if problem := pod.Get("errors.0"); problem.Exists() {
			c.against("%s reports %s", name, phrase.OneLine(problem.Get("message").Str))
		} else if !c.status.Get("created").Bool() && !pod.Get("enforced").Bool() {
			c.against("%s does not enforce it", name)
		}
	}
}
