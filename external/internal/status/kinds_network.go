package status

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/external/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

var networkKinds = kindRows{
	{"", "Service"}:                  {describe: describeService, ready: balancerReady},
	{"networking.k8s.io", "Ingress"}: {describe: describeIngress, ready: balancerReady},
	{kinds.GatewayGroup, "Gateway"}: {
		describe: describeGateway, ready: gatewayReady, generationCondition: "Accepted",
	},
	{kinds.GatewayGroup, "GatewayClass"}: {ready: conditionsTrue("Accepted")},
	{kinds.GatewayGroup, "HTTPRoute"}:    {ready: routeReady},
	{kinds.GatewayGroup, "GRPCRoute"}:    {ready: routeReady},
	{kinds.GatewayGroup, "TLSRoute"}:     {ready: routeReady},
	{kinds.GatewayGroup, "TCPRoute"}:     {ready: routeReady},
	{kinds.GatewayGroup, "UDPRoute"}:     {ready: routeReady},
	{"route.openshift.io", "Route"}:      {ready: openShiftRouteReady},

	{"", "Endpoints"}:                     {ready: endpointsReady},
	{"discovery.k8s.io", "EndpointSlice"}: {ready: endpointSliceReady},
}

// hasBalancer is false of a Service of another type than LoadBalancer.
func (j *judgement) hasBalancer() bool {
	return j.kind.IsBalancer() && (j.kind.Name != "Service" || j.spec.Get("type").Str == "LoadBalancer")
}

// balancerReady looks in the usual place, whatever address_path names.
func balancerReady(j *judgement) {
	found := address.Read(j.object.JSON.Get(j.kind.AddressPath()))
	if j.hasBalancer() && len(found.Strings()) == 0 {
		j.hold("has no address")
	}
}

func gatewayReady(j *judgement) {
	conditionsTrue("Accepted", "Programmed")(j)
	balancerReady(j)
}

// routeReady starts from the spec, since a parent that does not exist has no entry in the status.
func routeReady(j *judgement) {
	entries, parents := j.status.Get("parents").Array(), j.spec.Get("parentRefs").Array()
	if len(parents) == 0 {
		j.requireAccepted("parents")
	}
	lists := j.conditions.under("parents")
	for _, parent := range parents {
		var own conditionLists
		for i, entry := range entries {
			if j.parentKey(entry.Get("parentRef")) == j.parentKey(parent) {
				own = append(own, lists[i])
			}
		}
		if len(own) == 0 {
			j.hold("has no answer from its parent %s", phrase.OneLine(parent.Get("name").Str))
			j.hint("Check that the parent exists, and that a controller serves its class.")
		}
		j.requireAcceptedIn(own)
	}
}

func (j *judgement) parentKey(ref gjson.Result) [5]string {
	return [5]string{
		cmp.Or(ref.Get("kind").Str, "Gateway"), cmp.Or(ref.Get("namespace").Str, j.object.Namespace), ref.Get("name").Str,
		ref.Get("sectionName").Str, ref.Get("port").Raw,
	}
}

// requireAccepted is for a list whose entries the spec does not name, such as a policy's ancestors.
func (j *judgement) requireAccepted(list string) {
	if len(j.conditions.under(list)) == 0 {
		j.hold("has been accepted by no controller")
		j.see("status.%s is empty", list)
	}
	j.requireAcceptedIn(j.conditions.under(list))
}

func (j *judgement) requireAcceptedIn(lists conditionLists) {
	for _, list := range lists {
		j.requireTrue(conditionLists{list}, "Accepted")
		for _, c := range list.ofType("ResolvedRefs") {
			if c.hasStatus("False") {
				j.hold("has a reference that does not resolve")
			}
		}
	}
}

func openShiftRouteReady(j *judgement) { j.requireTrue(j.conditions.under("ingress"), "Admitted") }

func endpointsReady(j *judgement) {
	if !j.object.JSON.Get("subsets.#(addresses.#>0)").Exists() {
		j.hold("has no ready endpoint")
	}
}

func endpointSliceReady(j *judgement) {
	// The API says to take an endpoint whose readiness is unknown as ready.
	if !slices.ContainsFunc(j.object.JSON.Get("endpoints").Array(), func(e gjson.Result) bool { return e.Get("conditions.ready").Type != gjson.False }) {
		j.hold("has no ready endpoint")
	}
}

func describeService(j *judgement) {
	serviceType := phrase.OneLine(cmp.Or(j.spec.Get("type").Str, "ClusterIP"))
	if serviceType != "LoadBalancer" {
		j.hasNoBalancer = true
		j.fail("is of type %s, so it will never get a load balancer address", serviceType)
		j.hint("%s", adviceFor(serviceType, j.spec.Get("clusterIP").Str))
	}
	j.see("type %s", serviceType)
	if class := j.spec.Get("loadBalancerClass").Str; class != "" {
		j.seeClass(class)
	}
	if j.spec.Get("externalIPs.#").Int() > 0 {
		j.hint(`It has spec.externalIPs, which no controller copies into the status. To read those, set address_path = "spec.externalIPs".`)
	}
}

func adviceFor(serviceType, clusterIP string) string {
	switch {
	case serviceType == "ExternalName":
		return `To read the name that it stands for, set address_path = "spec.externalName".`
	case serviceType == "NodePort":
		return `Make it type LoadBalancer, or read the addresses of the Nodes, and its port with a field at spec.ports[0].nodePort.`
	case clusterIP == "None":
		return `A headless Service has no address of its own. For its pods', read its EndpointSlice with address_path = "endpoints[*].addresses".`
	}
	return `Make it type LoadBalancer, or read another address, as with address_path = "spec.clusterIPs".`
}

func describeIngress(j *judgement) {
	j.seeClass(cmp.Or(j.spec.Get("ingressClassName").Str, j.object.JSON.Get(`metadata.annotations.kubernetes\.io/ingress\.class`).Str))
}

func describeGateway(j *judgement) { j.seeClass(j.spec.Get("gatewayClassName").Str) }

func (j *judgement) seeClass(class string) {
	j.see("class %s", phrase.OneLine(cmp.Or(class, "not set")))
}
