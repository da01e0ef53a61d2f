package readiness

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/external/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

var networkKinds = rows{
	{"", "Service"}:                      {check: balancerReady},
	{"networking.k8s.io", "Ingress"}:     {check: balancerReady},
	{kinds.GatewayGroup, "Gateway"}:      {conditions: []string{"Accepted", "Programmed"}, check: balancerReady, generationCondition: "Accepted"},
	{kinds.GatewayGroup, "GatewayClass"}: {conditions: []string{"Accepted"}},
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

// routeReady starts from the spec, since a parent that does not exist has no entry in the status.
func routeReady(c *Check) {
	entries, parents := c.status.Get("parents").Array(), c.spec.Get("parentRefs").Array()
	if len(parents) == 0 {
		c.requireAccepted("parents")
	}
	lists := c.conditions.under("parents")
	for _, parent := range parents {
		var own conditionLists
		for i, entry := range entries {
			if c.parentKey(entry.Get("parentRef")) == c.parentKey(parent) {
				own = append(own, lists[i])
			}
		}
		if len(own) == 0 {
			c.Hold("has no answer from its parent %s", phrase.OneLine(parent.Get("name").Str))
			c.Hint("Check that the parent exists, and that a controller serves its class.")
		}
		c.requireAcceptedIn(own)
	}
}

func (c *Check) parentKey(ref gjson.Result) [5]string {
	return [5]string{
		cmp.Or(ref.Get("kind").Str, "Gateway"), cmp.Or(ref.Get("namespace").Str, c.object.Get("metadata.namespace").Str), ref.Get("name").Str,
		ref.Get("sectionName").Str, ref.Get("port").Raw,
	}
}

// requireAccepted is for a list whose entries the spec does not name, such as a policy's ancestors.
func (c *Check) requireAccepted(list string) {
	if len(c.conditions.under(list)) == 0 {
		c.Hold("has been accepted by no controller")
		c.See("status.%s is empty", list)
	}
	c.requireAcceptedIn(c.conditions.under(list))
}

func (c *Check) requireAcceptedIn(lists conditionLists) {
	for _, list := range lists {
		c.requireTrue(conditionLists{list}, "Accepted")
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
