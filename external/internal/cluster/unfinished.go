package cluster

import (
	"context"
	"slices"

	"github.com/kubestatus/kubestatus/external/internal/status"
)

// workReason is what Kubernetes' service controller sends before it calls the cloud, which may take minutes.
const workReason = "EnsuringLoadBalancer"

var (
	// successReasons are the events by which controllers say that a balancer matches its object.
	successReasons = []string{"EnsuredLoadBalancer", "SuccessfullyReconciled", "SyncLoadBalancerSuccessful", "IPAllocated", "IPChanged"}
	// refusalReasons are the warnings by which they say that it does not: the service controller's, AWS's, GKE's and MetalLB's.
	refusalReasons = []string{"SyncLoadBalancerFailed", "FailedBuildModel", "FailedDeployModel", "SyncExternalLoadBalancerFailed", "Sync", "Translate", "AllocationFailed"}
	// recoveries maps a warning to the event that ends that one alone: the service controller's for a change of Nodes,
	// and that of GKE's Ingress controller, which reports nothing else when it keeps the address.
	recoveries = map[string]string{"UpdateLoadBalancerFailed": "UpdatedLoadBalancer", "Sync": "Sync"}
	// bystanders warn of balancers, but have no part in their addresses, and report no success.
	bystanders = []string{
		"endpoint-slice-controller", "endpoint-slice-mirroring-controller", "endpoint-controller", "ipallocator-repair-controller",
		"portallocator-repair-controller", "neg-controller", "external-dns", "cert-manager", "cert-manager-ingress-shim", "cert-manager-gateway-shim",
	}
)

// Unfinished is what a balancer's controller has said of it, and has not followed with a success.
// Each event is the latest of its sort, or the zero value.
type Unfinished struct {
	// Warning may be of unknown origin. Refusal is one that is known to be about the balancer.
	Warning, Refusal, Work Event
}

// Unfinished reads the object's events. Where they are forbidden, nothing is unfinished.
func (c *Client) Unfinished(ctx context.Context, object status.Object) (Unfinished, error) {
	events, _, err := c.listEvents(ctx, eventsOf(object))
	if err != nil && !isRefused(err) {
		return Unfinished{}, err
	}
	return unfinishedIn(events), nil
}

func unfinishedIn(events []Event) (open Unfinished) {
	var warnings []Event
	for _, event := range events {
		switch {
		case slices.Contains(bystanders, event.source):
		case event.Reason == "deprecatedAnnotation", event.Message == "Scheduled for sync":
			// MetalLB's advice on spelling, and what GKE repeats whether its syncs work or not.
		case event.IsWarning:
			warnings = append(warnings, event)
		case event.Reason == workReason:
			open.Work = event
		case slices.Contains(successReasons, event.Reason):
			warnings, open.Work = nil, Event{}
		default:
			warnings = slices.DeleteFunc(warnings, func(warning Event) bool { return recoveries[warning.Reason] == event.Reason })
		}
	}
	for _, open.Warning = range warnings {
		if slices.Contains(refusalReasons, open.Warning.Reason) {
			open.Refusal = open.Warning
		}
	}
	return open
}
