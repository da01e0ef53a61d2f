package readiness

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

var servingOperators = []operatorRow{
	// kedacore/keda: apis/keda/v1alpha1/condition_types.go and triggerauthentication_types.go.
	{operator: "KEDA", groups: "keda.sh", kinds: "ScaledObject", rule: rule{holdsOn: "Fallback", conventions: mustAgree}},
	{operator: "KEDA", groups: "keda.sh", kinds: "*TriggerAuthentication", rule: noStatus},

	// kserve/kserve: pkg/apis/serving/v1beta1/inference_service_status.go, pkg/apis/serving/v1alpha1.
	// Ready stays True while the last model serves in place of one that does not load.
	{operator: "KServe", groups: "serving.kserve.io", kinds: "InferenceService", rule: rule{
		states:     []state{{at: "modelStatus.transitionStatus", ready: "UpToDate", optional: true}},
		conditions: "Ready", holdsOn: "Stopped",
	}},
	{operator: "KServe", groups: "serving.kserve.io", kinds: "*ServingRuntime ClusterStorageContainer", rule: noStatus},

	// istio/api: meta/v1alpha1/status.proto, analysis/v1alpha1/message.proto.
	{operator: "Istio", groups: "networking.istio.io security.istio.io telemetry.istio.io extensions.istio.io", kinds: "*", rule: rule{
		check: istioFoundNoError, conventions: mayObject,
	}},

	// traefik/traefik-helm-chart: traefik/crds.
	{operator: "Traefik", groups: "traefik.io traefik.containo.us", kinds: "*", rule: noStatus},

	// metallb/metallb: api. A pool counts its addresses, and the rest get no status.
	{operator: "MetalLB", groups: "metallb.io", kinds: "IPAddressPool *Advertisement BGPPeer BFDProfile Community", rule: noStatus},

	// projectcontour/contour: internal/status writes only to an HTTPProxy and an ExtensionService, which follow the conventions.
	{operator: "Contour", groups: "projectcontour.io", kinds: "TLSCertificateDelegation ContourConfiguration ContourDeployment", rule: noStatus},

	// solo-io/solo-kit: api/v1/status.proto. solo-io/gloo: projects/gloo/pkg/syncer/setup/setup_syncer.go.
	{operator: "Gloo", groups: "gloo.solo.io", kinds: "Settings", rule: rule{check: glooReportsAccept, conventions: mayObject}},
	{operator: "Gloo", groups: "gloo.solo.io gateway.solo.io enterprise.gloo.solo.io", kinds: "*", rule: rule{check: glooAccepted}},

	// GoogleCloudPlatform/gke-managed-certs: pkg/controller/certificates/certificates.go. kubernetes/ingress-gce: pkg/apis.
	{operator: "GKE", groups: "networking.gke.io", kinds: "ManagedCertificate", rule: rule{
		states: []state{{at: "certificateStatus", ready: "Active"}}, check: gkeDomainsActive,
	}},
	{operator: "GKE", groups: "cloud.google.com networking.gke.io", kinds: "BackendConfig FrontendConfig", rule: noStatus},
}

func istioFoundNoError(c *Check) {
	for _, message := range c.status.Get("validationMessages").Array() {
		// The level is an enum, by name or by number.
		if level := message.Get("level").String(); level == "ERROR" || level == "3" {
			c.against("Istio's analysis found the error %s", phrase.OneLine(message.Get("type.code").Str+" "+message.Get("type.name").Str))
		}
	}
}

// glooReports has one for each installation of Gloo, or else the status itself if that has a state.
func glooReports(status gjson.Result) []gjson.Result {
	if status.Get("state").Exists() {
		return []gjson.Result{status}
	}
	if !status.Get("statuses").IsObject() {
		return nil
	}
	return status.Get("statuses.@values").Array()
}

func glooAccepted(c *Check) {
	if len(glooReports(c.status)) == 0 {
		c.Hold("has been accepted by no controller")
	}
	glooReportsAccept(c)
}

func glooReportsAccept(c *Check) {
	// The state is an enum, by name or by number, and is left out when it is the first.
	names := map[string]string{"": "Pending", "0": "Pending", "1": "Accepted", "2": "Rejected", "3": "Warning"}
	for _, report := range glooReports(c.status) {
		text := report.Get("state").String()
		if name, isNumber := names[text]; isNumber {
			text = name
		}
		if text != "Accepted" {
			c.against("Gloo reports %s", phrase.OneLine(text+" "+report.Get("reason").Str))
		}
	}
}

// gkeDomainsActive notices an edit, of which the status has no other sign.
func gkeDomainsActive(c *Check) {
	entries := c.status.Get("domainStatus").Array()
	for _, domain := range c.spec.Get("domains").Array() {
		isActive := func(entry gjson.Result) bool {
			return entry.Get("domain").Str == domain.Str && entry.Get("status").Str == "Active"
		}
		if len(entries) > 0 && !slices.ContainsFunc(entries, isActive) {
			c.against("the domain %s is not Active", phrase.OneLine(domain.Str))
		}
	}
}
