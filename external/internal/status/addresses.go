package status

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

var addressNouns = map[protocol.Address]string{
	protocol.AddressAny:            "address",
	protocol.AddressIP:             "IP address",
	protocol.AddressIPv4:           "IPv4 address",
	protocol.AddressIPv6:           "IPv6 address",
	protocol.AddressHostname:       "host name",
	protocol.AddressAWS:            "AWS load balancer host name",
	protocol.AddressIPv4OrHostname: "IPv4 address or host name",
}

// checkAddresses returns the addresses in scope, and holds the wait until the wanted ones are among them.
func (j *judgement) checkAddresses(lookups Lookups) address.List {
	wanted := j.wantedAddresses()
	place, value := j.addressPlace()
	found := address.Read(value)
	if j.rules.addressPath == nil && j.hasFrontBalancer() {
		// The controller lists the ALB first, and later the NLB in front of it, which is where clients must go.
		found.Hostnames = slices.DeleteFunc(found.Hostnames, func(hostname string) bool { return !address.IsAWSNetworkBalancer(hostname) })
		if len(found.Hostnames) == 0 && len(wanted) > 0 {
			j.See("it asks for an NLB in front of its ALB, and lists none")
		}
	}
	for _, hostname := range found.Hostnames {
		found.IPs = append(found.IPs, lookups[strings.ToLower(hostname)]...)
	}
	found.List = found.Sorted(wanted)
	kept := found.Within(j.rules.Scope)

	if len(wanted) > 0 {
		j.describeBalancer()
		j.seeAddresses(place, found)
	}
	j.unresolved = j.rules.Resolve && !j.rules.withoutAddresses && lookups == nil && len(kept.Hostnames) > 0
	for _, sort := range wanted {
		if kept.Count(sort) == 0 && (!j.unresolved || !isIP(sort)) {
			j.holdForAddress(sort, found.List)
		}
	}
	if len(wanted) > 0 {
		j.holdForWholeList(place, found)
	}
	return kept
}

// holdForWholeList keeps the readable entries of a list from passing without the others.
func (j *judgement) holdForWholeList(place string, found address.Published) {
	if len(found.Ranges) > 0 {
		j.Hold("has a range at %s, not single addresses", place)
		j.Hint("Read ranges with field.NAME instead.")
	}
	if len(found.Unreadable)+len(found.Shapes) > 0 {
		j.Hold("has an entry at %s that is not an address", place)
	}
	if len(found.Shapes) > 0 {
		j.Hint("Point address_path at the member that holds the address, as in status.endpoints[*].NAME.")
	}
}

func (j *judgement) addressPlace() (string, gjson.Result) {
	if j.rules.addressPath != nil {
		value := j.read(j.decodedObject(), *j.rules.addressPath)
		j.RequireCurrentAt(*j.rules.addressPath, value)
		return j.rules.AddressPath, value
	}
	place := cmp.Or(j.kind.AddressPath(), "status.loadBalancer.ingress")
	return place, j.object.JSON.Get(place)
}

func (j *judgement) seeAddresses(place string, found address.Published) {
	items := found.Strings()
	if isSecret(j.kind) && len(items) > 0 {
		items = []string{j.quote("", true)}
	}
	for _, text := range slices.Concat(found.Ranges, found.Unreadable, found.PassedOver) {
		items = append(items, j.quote(text, false)+" (not an address)")
	}
	for _, names := range slices.Compact(found.Shapes) {
		items = append(items, "an entry with the members "+names)
	}
	if len(items) == 0 {
		j.See("%s is empty", place)
	} else {
		j.See("%s has %s", place, phrase.ListOf(items))
	}
	for _, problem := range found.PortErrors {
		j.See("%s", problem)
	}
}

func (j *judgement) holdForAddress(wanted protocol.Address, all address.List) {
	noun := addressNouns[wanted]
	if all.Count(wanted) > 0 {
		j.Hold("has no %s %s", j.rules.Scope, noun)
		j.Hint(`What it has is outside scope = "%s"; scope = "auto" would take it.`, j.rules.Scope)
		return
	}
	j.Hold("has no %s", noun)
	if !isIP(wanted) || j.rules.Resolve || len(all.IPs) > 0 || len(all.Hostnames) == 0 {
		return
	}
	if !j.IsStale() && all.Count(protocol.AddressAWS) == len(all.Hostnames) {
		j.Fail("will never have an %s: AWS gives a load balancer only a host name", noun)
	}
	j.Hint(`Use address = "hostname" for a CNAME or an alias, or set resolve = true to look up its current IPs.`)
}

func isIP(sort protocol.Address) bool {
	return sort != protocol.AddressIPv4OrHostname && strings.HasPrefix(string(sort), "ip")
}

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
