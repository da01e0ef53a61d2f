package cluster

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/lists"
)

func TestWhatIsUnfinished(t *testing.T) {
	// An event is its type, its reason, and perhaps its source and its message. The outcome is the warning and the work.
	for history, want := range map[string][2]string{
		"Normal EnsuringLoadBalancer":                                               {"", "EnsuringLoadBalancer"},
		"Normal EnsuringLoadBalancer; Normal EnsuredLoadBalancer":                   {},
		"Normal EnsuredLoadBalancer; Normal EnsuringLoadBalancer":                   {"", "EnsuringLoadBalancer"},
		"Normal EnsuringLoadBalancer; Normal UpdatedLoadBalancer":                   {"", "EnsuringLoadBalancer"},
		"Warning SyncLoadBalancerFailed; Normal EnsuringLoadBalancer":               {"SyncLoadBalancerFailed", "EnsuringLoadBalancer"},
		"Warning SyncLoadBalancerFailed; Normal UpdatedLoadBalancer":                {"SyncLoadBalancerFailed", ""},
		"Warning UpdateLoadBalancerFailed; Normal UpdatedLoadBalancer":              {},
		"Warning Odd; Warning UpdateLoadBalancerFailed; Normal UpdatedLoadBalancer": {"Odd", ""},
		"Warning Odd unknown-controller":                                            {"Odd", ""},
		"Warning TopologyAwareHintsDisabled endpoint-slice-controller":              {},
		"Warning Odd; Warning BadConfig cert-manager-ingress-shim":                  {"Odd", ""},
		"Warning deprecatedAnnotation metallb-controller":                           {},
		"Warning Sync; Normal Sync loadbalancer-controller Scheduled for sync":      {"Sync", ""},
		"Warning Sync; Normal Sync loadbalancer-controller UrlMap updated":          {},
		"Warning Translate; Normal IPChanged":                                       {},
	} {
		var events []gjson.Result
		for i, event := range strings.Split(history, "; ") {
			parts := append(strings.SplitN(event, " ", 4), "", "")
			events = append(events, gjson.Parse(fmt.Sprintf(`{"type": %q, "reason": %q, "source": {"component": %q}, "message": %q,
				"lastTimestamp": "2026-01-01T00:00:00Z", "metadata": {"resourceVersion": "%d"}}`, parts[0], parts[1], parts[2], parts[3], 9+i)))
		}
		slices.Reverse(events)
		open := unfinishedIn(slices.SortedFunc(slices.Values(lists.Map(events, newEvent)), inOrderOfWriting))
		labtest.Equal(t, history, [2]string{open.Warning.Reason, open.Work.Reason}, want)
	}
}
