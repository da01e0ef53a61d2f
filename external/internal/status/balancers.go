package status

import (
	"cmp"
	"strconv"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/phrase"
)

// describeBalancer notes what decides whether a controller gives the object an address.
func (j *judgement) describeBalancer() {
	switch {
	case j.rules.addressPath != nil:
	case j.kind.Is("", "Service"):
		j.describeService()
	case j.kind.Is("networking.k8s.io", "Ingress"):
		j.seeClass(cmp.Or(j.spec.Get("ingressClassName").Str, j.object.JSON.Get(`metadata.annotations.kubernetes\.io/ingress\.class`).Str))
	case j.kind.Is(kinds.GatewayGroup, "Gateway"):
		j.seeClass(j.spec.Get("gatewayClassName").Str)
	case !j.kind.HasAddresses() && !j.status.Get("loadBalancer").Exists():
		j.Hint("If a %s keeps its address elsewhere, name the place with address_path.", j.kind.Name)
	}
}

func (j *judgement) hasFrontBalancer() bool {
	isSet, _ := strconv.ParseBool(j.object.JSON.Get(`metadata.annotations.alb\.ingress\.kubernetes\.io/enable-frontend-nlb`).Str)
	return isSet && j.kind.Is("networking.k8s.io", "Ingress")
}

func (j *judgement) describeService() {
	serviceType := phrase.OneLine(cmp.Or(j.spec.Get("type").Str, "ClusterIP"))
	if serviceType != "LoadBalancer" {
		j.hasNoBalancer = true
		j.Fail("is of type %s, so it will never get a load balancer address", serviceType)
		j.Hint("%s", adviceFor(serviceType, j.spec.Get("clusterIP").Str))
	}
	j.See("type %s", serviceType)
	if class := j.spec.Get("loadBalancerClass").Str; class != "" {
		j.seeClass(class)
	}
	if j.spec.Get("externalIPs.#").Int() > 0 {
		j.Hint(`It has spec.externalIPs, which no controller copies into the status. To read those, set address_path = "spec.externalIPs".`)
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

func (j *judgement) seeClass(class string) {
	j.See("class %s", phrase.OneLine(cmp.Or(class, "not set")))
}
