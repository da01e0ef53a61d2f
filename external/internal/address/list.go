// Package address reads the IPs and host names that an object publishes, sorts them, keeps those in a scope, and spells
// them for a result.
//
// It does no I/O.
package address

import (
	"cmp"
	"encoding/json"
	"net/netip"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/internal/protocol"
)

// List is the IPs and host names of one object, or of several.
type List struct {
	IPs       []netip.Addr
	Hostnames []string
}

// Sorted returns the addresses in the result's order, without duplicates. If an AWS load balancer's host name
// is wanted and there is one, it comes first, so that the keys derived from it have values.
func (l List) Sorted(wanted []protocol.Address) List {
	awsFirst := slices.Contains(wanted, protocol.AddressAWS)
	ips := slices.SortedFunc(slices.Values(l.IPs), func(x, y netip.Addr) int {
		return cmp.Or(falseFirst(x.Is6(), y.Is6()), falseFirst(isPrivateIP(x), isPrivateIP(y)), x.Compare(y))
	})
	hostnames := slices.SortedFunc(slices.Values(l.Hostnames), func(x, y string) int {
		return cmp.Or(
			falseFirst(awsFirst && !isAWS(x), awsFirst && !isAWS(y)),
			falseFirst(isPrivateName(x), isPrivateName(y)),
			strings.Compare(strings.ToLower(x), strings.ToLower(y)),
			strings.Compare(x, y),
		)
	})
	return List{slices.Compact(ips), slices.CompactFunc(hostnames, strings.EqualFold)}
}

func falseFirst(x, y bool) int {
	switch {
	case x == y:
		return 0
	case y:
		return -1
	}
	return 1
}

// within keeps the addresses in scope, in the same order.
func (l List) within(scope protocol.Scope) List {
	nameScope := scope
	if scope == protocol.ScopePrivate {
		// A name alone does not show that it is public, so none is ruled out.
		nameScope = protocol.ScopeAll
	}
	return List{
		IPs:       append(inScope(l.family(false), scope, isPrivateIP), inScope(l.family(true), scope, isPrivateIP)...),
		Hostnames: inScope(slices.Clone(l.Hostnames), nameScope, isPrivateName),
	}
}

func inScope[T any](items []T, scope protocol.Scope, isPrivate func(T) bool) []T {
	isPublic := func(item T) bool { return !isPrivate(item) }
	switch {
	case scope == protocol.ScopePrivate:
		return slices.DeleteFunc(items, isPublic)
	case scope == protocol.ScopePublic, scope == protocol.ScopeAuto && slices.ContainsFunc(items, isPublic):
		return slices.DeleteFunc(items, isPrivate)
	}
	return items
}

func isPrivateIP(ip netip.Addr) bool {
	carrierGrade := netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64}), 10)
	return ip.IsPrivate() || ip.IsLoopback() || ip.IsLinkLocalUnicast() || carrierGrade.Contains(ip)
}

func isPrivateName(hostname string) bool {
	balancer, _ := parseAWS(hostname)
	return balancer.internal
}

func (l List) family(v6 bool) []netip.Addr {
	return slices.DeleteFunc(slices.Clone(l.IPs), func(ip netip.Addr) bool { return ip.Is6() != v6 })
}

// Count returns how many are of that sort.
func (l List) Count(wanted protocol.Address) int {
	var tally Tally
	tally.Add(l, 1)
	return tally.Count(wanted)
}

// Strings returns the IPs and then the host names.
func (l List) Strings() []string {
	return append(spell(l.IPs), l.Hostnames...)
}

func spell(ips []netip.Addr) []string {
	var texts []string
	for _, ip := range ips {
		texts = append(texts, ip.String())
	}
	return texts
}

// Result returns every key of a result that follows from the addresses.
func (l List) Result() map[string]string {
	var cidrs []string
	for _, ip := range l.IPs {
		cidrs = append(cidrs, netip.PrefixFrom(ip, ip.BitLen()).String())
	}
	ips, ipv4s, ipv6s := spell(l.IPs), spell(l.family(false)), spell(l.family(true))
	balancer, _ := parseAWS(first(l.Hostnames))
	return map[string]string{
		protocol.ResultAddress:   first(l.Strings()),
		protocol.ResultIP:        first(ips),
		protocol.ResultIPs:       jsonList(ips),
		protocol.ResultIPv4:      first(ipv4s),
		protocol.ResultIPv4s:     jsonList(ipv4s),
		protocol.ResultIPv6:      first(ipv6s),
		protocol.ResultIPv6s:     jsonList(ipv6s),
		protocol.ResultCIDRs:     jsonList(cidrs),
		protocol.ResultHostname:  first(l.Hostnames),
		protocol.ResultHostnames: jsonList(l.Hostnames),
		protocol.ResultAWSLBName: balancer.name,
		protocol.ResultAWSLBType: balancer.kind,
		protocol.ResultAWSRegion: balancer.region,
	}
}

func first(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return items[0]
}

func jsonList(items []string) string {
	text, _ := json.Marshal(append([]string{}, items...))
	return string(text)
}

// ToProbe returns one address of each family that is asked for. For any other sort of address it is the first of all.
func (l List) ToProbe(wanted []protocol.Address) []string {
	var picked []string
	for _, sort := range wanted {
		candidates := l.Strings()
		if sort == protocol.AddressIPv4 || sort == protocol.AddressIPv6 {
			candidates = spell(l.family(sort == protocol.AddressIPv6))
		}
		if !slices.Contains(picked, first(candidates)) {
			picked = append(picked, first(candidates))
		}
	}
	return picked
}
