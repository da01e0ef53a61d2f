package readiness

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

var networkKinds = rows{
	{"", "Service"}:                      {check: balancerReady},
	{"networking.k8s.io", "Ingress"}:     {check: balancerReady},
	{kinds.GatewayGroup, "Gateway"}:      {conditions: "Accepted, Programmed", check: gatewayReady, generationCondition: "Accepted"},
	{kinds.GatewayGroup, "GatewayClass"}: {conditions: "Accepted"},
	{kinds.GatewayGroup, "HTTPRoute"}:    {check: routeReady},
	{kinds.GatewayGroup, "GRPCRoute"}:    {check: routeReady},
	{kinds.GatewayGroup, "TLSRoute"}:     {check: routeReady},
	{kinds.GatewayGroup, "TCPRoute"}:     {check: routeReady},
	{kinds.GatewayGroup, "UDPRoute"}:     {check: routeReady},
	{"route.openshift.io", "Route"}:      {check: openShiftRouteReady},

	{"", "Endpoints"}:                     {check: endpointsReady},
	{"discovery.k8s.io", "EndpointSlice"}: {check: endpointSliceReady},
}

// balancerReady looks in the usual place, whatever address_path names.
func balancerReady(c *Check) {
	found := address.Read(c.object.Get(c.kind.AddressPath()))
	if address.IsExpected(c.kind, c.spec) && len(found.Strings()) == 0 {
		c.Hold("has no address")
	}
}

// gatewayReady looks at each listener too, since a Gateway is Programmed as soon as one of them works.
func gatewayReady(c *Check) {
	balancerReady(c)
	for _, listener := range c.conditions.under("listeners") {
		for _, name := range []string{"Accepted", "Programmed", "ResolvedRefs"} {
			c.requireTrueIfGiven(listener, name)
		}
	}
}

func (c *Check) requireTrueIfGiven(list conditionList, name string) {
	if len(list.ofType(name)) > 0 {
		c.requireTrue(conditionLists{list}, name)
	}
}

func routeReady(c *Check) { c.requireAccepted("parents") }

// requireAccepted is for a route's parents or a policy's ancestors.
func (c *Check) requireAccepted(list string) {
	if len(c.conditions.under(list)) == 0 {
		c.Hold("has been accepted by no controller")
		c.See("status.%s is empty", list)
	}
	c.requireAcceptedIn(c.conditions.under(list))
}

func (c *Check) requireAcceptedIn(lists conditionLists) {
	for _, list := range lists {
		if list.isUnanswered {
			c.Hold("has no answer from its %s", list.owner)
			c.Hint("Check that the parent exists, and that a controller serves its class.")
			continue
		}
		c.requireTrue(conditionLists{list}, "Accepted")
		c.requireTrueIfGiven(list, "Programmed")
		for _, cond := range list.ofType("ResolvedRefs") {
			if cond.hasStatus("False") {
				c.Hold("has a reference that does not resolve")
			}
		}
	}
}

func openShiftRouteReady(c *Check) { c.requireTrue(c.conditions.under("ingress"), "Admitted") }

func endpointsReady(c *Check) {
	if !c.object.Get("subsets.#(addresses.#>0)").Exists() {
		c.Hold("has no ready endpoint")
	}
}

func endpointSliceReady(c *Check) {
	// The API says to take an endpoint whose readiness is unknown as ready.
	if !slices.ContainsFunc(c.object.Get("endpoints").Array(), func(e gjson.Result) bool { return e.Get("conditions.ready").Type != gjson.False }) {
		c.Hold("has no ready endpoint")
	}
}
