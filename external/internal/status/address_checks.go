package status

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/phrase"
	"github.com/kubestatus/kubestatus/external/protocol"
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
func (j *judgement) checkAddresses(lookups Lookups) addresses {
	wanted := j.wantedAddresses()
	place, value := j.addressPlace()
	var found published
	found.collect(value)
	for _, hostname := range found.hostnames {
		found.ips = append(found.ips, lookups[strings.ToLower(hostname)]...)
	}
	all := found.sorted(slices.Contains(wanted, protocol.AddressAWS))
	kept := all.within(j.rules.Scope)
	if j.rules.Scope == protocol.ScopePublic {
		kept.hostnames = slices.DeleteFunc(kept.hostnames, func(name string) bool { return slices.Contains(found.internalNames, name) })
	}

	if len(wanted) > 0 {
		j.describeBalancer()
		j.seeAddresses(place, found, all)
	}
	unresolved := j.rules.Resolve && lookups == nil && len(kept.hostnames) > 0
	if unresolved {
		j.raise(Unresolved, "has a host name that is not resolved")
	}
	for _, address := range wanted {
		if !kept.has(address) && (!unresolved || !isIP(address)) {
			j.holdForAddress(address, all)
		}
	}
	if len(wanted) > 0 {
		j.holdForWholeList(place, found)
	}
	return kept
}

// holdForWholeList keeps the readable entries of a list from passing without the others.
func (j *judgement) holdForWholeList(place string, found published) {
	if len(found.ranges) > 0 {
		j.hold("has a range at %s, not single addresses", place)
		j.hint("Read ranges with field.NAME instead.")
	}
	if len(found.unreadable)+len(found.shapes) > 0 {
		j.hold("has an entry at %s that is not an address", place)
	}
	if len(found.shapes) > 0 {
		j.hint("Point address_path at the member that holds the address, as in status.endpoints[*].NAME.")
	}
}

func (j *judgement) addressPlace() (string, gjson.Result) {
	if j.rules.addressPath != nil {
		value := j.read(j.decodedObject(), *j.rules.addressPath)
		j.holdForConditions(j.staleConditionsRead(*j.rules.addressPath, value))
		return j.rules.AddressPath, value
	}
	place := cmp.Or(j.kind.AddressPath(), "status.loadBalancer.ingress")
	return place, j.object.JSON.Get(place)
}

func (j *judgement) describeBalancer() {
	switch {
	case j.rules.addressPath != nil:
	case j.known.describe != nil:
		j.known.describe(j)
	case !j.kind.HasAddresses() && !j.status.Get("loadBalancer").Exists():
		j.hint("If a %s keeps its address elsewhere, name the place with address_path.", j.kind.Name)
	}
}

func (j *judgement) seeAddresses(place string, found published, all addresses) {
	items := all.strings()
	if j.known.isSecret && len(items) > 0 {
		items = []string{j.quote("", true)}
	}
	for _, text := range slices.Concat(found.ranges, found.unreadable, found.passedOver) {
		items = append(items, j.quote(text, false)+" (not an address)")
	}
	for _, names := range slices.Compact(found.shapes) {
		items = append(items, "an entry with the members "+names)
	}
	if len(items) == 0 {
		j.see("%s is empty", place)
	} else {
		j.see("%s has %s", place, phrase.ListOf(items))
	}
	for _, problem := range found.portErrors {
		j.see("%s", problem)
	}
}

func (j *judgement) holdForAddress(wanted protocol.Address, all addresses) {
	noun := addressNouns[wanted]
	if all.has(wanted) {
		j.hold("has no %s %s", j.rules.Scope, noun)
		j.hint(`What it has is outside scope = "%s"; scope = "auto" would take it.`, j.rules.Scope)
		return
	}
	j.hold("has no %s", noun)
	if !isIP(wanted) || j.rules.Resolve || len(all.ips) > 0 || len(all.hostnames) == 0 {
		return
	}
	if !j.stale && !slices.ContainsFunc(all.hostnames, func(name string) bool { return !isAWS(name) }) {
		j.fail("will never have an %s: AWS gives a load balancer only a host name", noun)
	}
	j.hint(`Use address = "hostname" for a CNAME or an alias, or set resolve = true to look up its current IPs.`)
}

func isIP(address protocol.Address) bool {
	return address != protocol.AddressIPv4OrHostname && strings.HasPrefix(string(address), "ip")
}

// toProbe returns one address of each family that is asked for. For any other sort of address it is the first of all.
func (a addresses) toProbe(wanted []protocol.Address) []string {
	var picked []string
	for _, address := range wanted {
		candidates := a.strings()
		if address == protocol.AddressIPv4 || address == protocol.AddressIPv6 {
			candidates = spell(a.family(address == protocol.AddressIPv6))
		}
		if !slices.Contains(picked, first(candidates)) {
			picked = append(picked, first(candidates))
		}
	}
	return picked
}
