package blocks

import (
	"encoding/json"
	"testing"

	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestWantedPartsAreComparedWithTheLiveOnes(t *testing.T) {
	const pool = `"annotations": {"metallb.io/address-pool": "a"}`
	live := func(operation string) status.Object {
		return status.NewObject(`{"spec": {"type": "LoadBalancer", "ipFamilies": ["IPv4"], "loadBalancerClass": "by-a-webhook", "addresses": [{"type": "IPAddress", "value": "1"}]},
			"metadata": {"annotations": {"metallb.io/address-pool": "a", "kube-vip.io/loadbalancerIPs": "b", "cloud.google.com/l4-rbs": "by-another"}, "managedFields": [
				{"operation": "` + operation + `", "fieldsV1": {"f:spec": {"f:type": {}, "f:ipFamilies": {}, "f:loadBalancerClass": {}}, "f:metadata": {"f:annotations": {"f:metallb.io/address-pool": {}}}}},
				{"operation": "Update", "fieldsV1": {"f:metadata": {"f:annotations": {"f:cloud.google.com/l4-rbs": {}}}}}]}}`)
	}
	for text, want := range map[string]bool{
		`{"spec": {"type": "LoadBalancer"}, ` + pool + `}`:                                             false,
		`{"spec": {"type": "LoadBalancer", "addresses": [{"value": 1, "other": null}]}, ` + pool + `}`: false,
		`{"is_typed": true, "spec": {"type": "LoadBalancer", "ip_families": ["IPv4"]}, ` + pool + `}`:  false,
		`{"is_typed": true, "spec": {"type": "LoadBalancer", "load_balancer_ip": "1"}, ` + pool + `}`:  true,
		`{"is_typed": true, "spec": {"type": "LoadBalancer"}}`:                                         true,
		`{"spec": {"type": "LoadBalancer", "ipFamilies": ["IPv4", "IPv6"]}, ` + pool + `}`:             true,
		`{"spec": {"type": "LoadBalancer"}, "annotations": {"metallb.io/address-pool": "b"}}`:          true,
		`{"spec": {"type": "LoadBalancer"}}`:                                                           true,
		`{` + pool + `}`:                                                                               true,
	} {
		var w wanted
		labtest.Must(t, json.Unmarshal([]byte(text), &w))
		f := facts{Wanted: []wanted{w}}
		f.Unknown.Annotations = !w.IsTyped
		labtest.Equal(t, text, f.editsMovingParts(live(map[bool]string{true: "Update", false: "Apply"}[w.IsTyped])), want)
	}
}
