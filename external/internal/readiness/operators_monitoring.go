package readiness

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

var monitoringOperators = []operatorRow{
	// prometheus-operator/prometheus-operator: pkg/apis/monitoring/v1/types.go. Only a feature gate gives these a status.
	{operator: "Prometheus", groups: "monitoring.coreos.com", kinds: "ServiceMonitor PodMonitor Probe PrometheusRule ScrapeConfig AlertmanagerConfig", rule: rule{
		check: bindingsAccepted, conventions: mayObject,
	}},

	// grafana/grafana-operator: api/v1beta1/grafana_types.go, controllers/controller_shared.go.
	{operator: "Grafana", groups: "grafana.integreatly.org", kinds: "Grafana", rule: rule{
		states: []state{{at: "stage", ready: "complete"}, {at: "stageStatus", ready: "success"}}, conventions: mayObject,
	}},
	{operator: "Grafana", groups: "grafana.integreatly.org", kinds: "GrafanaNotificationPolicyRoute", rule: noStatus},
	{operator: "Grafana", groups: "grafana.integreatly.org", kinds: "*", rule: rule{
		holdsOn: "NoMatchingInstance, NoMatchingFolder, NotificationPolicyLoopDetected", conventions: mustAgree,
	}},

	// open-telemetry/opentelemetry-operator: internal/status/collector. Its Ready says nothing of the pods.
	{operator: "OpenTelemetry", groups: "opentelemetry.io", kinds: "OpenTelemetryCollector", when: isSidecar, rule: rule{
		value: "status.version", conventions: mayObject,
	}},
	{operator: "OpenTelemetry", groups: "opentelemetry.io", kinds: "OpenTelemetryCollector", rule: rule{
		value: "status.scale.statusReplicas", check: collectorPodsReady, conventions: mayObject,
	}},
	// An allocator gets a version and nothing else, and not even that if it names an image.
	{operator: "OpenTelemetry", groups: "opentelemetry.io", kinds: "TargetAllocator", when: namesNoImage, rule: rule{value: "status.version", conventions: mayObject}},
	{operator: "OpenTelemetry", groups: "opentelemetry.io", kinds: "Instrumentation TargetAllocator", rule: noStatus},
}

func bindingsAccepted(c *Check) { c.requireAcceptedIn(c.conditions.under("bindings")) }

func isSidecar(spec gjson.Result) bool { return spec.Get("mode").Str == "sidecar" }

func namesNoImage(spec gjson.Result) bool { return spec.Get("image").Str == "" }

// collectorPodsReady reads a count such as "2/3". A new workload has "0/0".
func collectorPodsReady(c *Check) {
	text := c.status.Get("scale.statusReplicas").Str
	ready, all, _ := strings.Cut(text, "/")
	least := int64(1)
	if c.spec.Get("replicas").Exists() && c.spec.Get("mode").Str != "daemonset" {
		least = c.wantedReplicas()
	}
	if number, err := strconv.ParseInt(ready, 10, 64); err != nil || ready != all || number < least {
		c.against("status.scale.statusReplicas is %q", phrase.OneLine(text))
	}
}
