// Package address reads the IPs and host names that an object publishes, sorts them, keeps those in a scope, and spells
// them for a result.
//
// It does no I/O.
package address

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lists"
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

func falseFirst(x, y bool) int { return strings.Compare(strconv.FormatBool(x), strconv.FormatBool(y)) }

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
	switch public := slices.DeleteFunc(slices.Clone(items), isPrivate); {
	case scope == protocol.ScopePrivate:
		return lists.Filter(items, isPrivate)
	case scope == protocol.ScopePublic, scope == protocol.ScopeAuto && len(public) > 0:
		return public
	}
	return items
}

func isPrivateIP(ip netip.Addr) bool {
	carrierGrade := netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64}), 10)
	return ip.IsPrivate() || ip.IsLoopback() || ip.IsLinkLocalUnicast() || carrierGrade.Contains(ip)
}

func isPrivateName(hostname string) bool { return parseAWS(hostname).internal }

func (l List) family(v6 bool) []netip.Addr {
	return lists.Filter(l.IPs, func(ip netip.Addr) bool { return ip.Is6() == v6 })
}

// Count returns how many are of that sort.
func (l List) Count(wanted protocol.Address) int {
	tally := Tally{}
	tally.Add(l, 1)
	return tally.Count(wanted)
}

// Strings returns the IPs and then the host names.
func (l List) Strings() []string {
	return append(spell(l.IPs), l.Hostnames...)
}

// Result returns every key of a result that follows from the addresses.
func (l List) Result() map[string]string {
	cidrs := lists.Map(l.IPs, func(ip netip.Addr) string { return netip.PrefixFrom(ip, ip.BitLen()).String() })
	ips, ipv4s, ipv6s := spell(l.IPs), spell(l.family(false)), spell(l.family(true))
	balancer := parseAWS(lists.First(l.Hostnames))
	return map[string]string{
		protocol.ResultAddress:   lists.First(l.Strings()),
		protocol.ResultIP:        lists.First(ips),
		protocol.ResultIPs:       encode.List(ips),
		protocol.ResultIPv4:      lists.First(ipv4s),
		protocol.ResultIPv4s:     encode.List(ipv4s),
		protocol.ResultIPv6:      lists.First(ipv6s),
		protocol.ResultIPv6s:     encode.List(ipv6s),
		protocol.ResultCIDRs:     encode.List(cidrs),
		protocol.ResultHostname:  lists.First(l.Hostnames),
		protocol.ResultHostnames: encode.List(l.Hostnames),
		protocol.ResultAWSLBName: balancer.name,
		protocol.ResultAWSLBType: balancer.kind,
		protocol.ResultAWSRegion: balancer.region,
	}
}

// ToProbe returns one address of each family that is asked for. For any other sort of address it is the first of all.
func (l List) ToProbe(wanted []protocol.Address) []string {
	var picked []string
	for _, sort := range wanted {
		candidates := l.Strings()
		if sort == protocol.AddressIPv4 || sort == protocol.AddressIPv6 {
			candidates = spell(l.family(sort == protocol.AddressIPv6))
		}
		if !slices.Contains(picked, lists.First(candidates)) {
			picked = append(picked, lists.First(candidates))
		}
	}
	return picked
}

func spell(ips []netip.Addr) []string { return lists.Map(ips, netip.Addr.String) }

// Tally counts the uses of each address of many lists, by its sort, at a cost for each change that does not grow with their number.
type Tally map[protocol.Address]map[string]int

// Add counts a list in, or with a step of -1 out again.
func (t Tally) Add(list List, step int) {
	for sort, addresses := range map[protocol.Address][]string{
		protocol.AddressIPv4: spell(list.family(false)), protocol.AddressIPv6: spell(list.family(true)),
		protocol.AddressHostname: list.Hostnames, protocol.AddressAWS: lists.Filter(list.Hostnames, isAWS),
	} {
		if t[sort] == nil {
			t[sort] = map[string]int{}
		}
		for _, address := range lists.Map(addresses, strings.ToLower) {
			if t[sort][address] += step; t[sort][address] == 0 {
				delete(t[sort], address)
			}
		}
	}
}

// Count returns how many are of that sort. It does not add IPs to host names, since one balancer may publish both.
func (t Tally) Count(wanted protocol.Address) int {
	ipv4s, ipv6s, hostnames := len(t[protocol.AddressIPv4]), len(t[protocol.AddressIPv6]), len(t[protocol.AddressHostname])
	switch wanted {
	case protocol.AddressAny:
		return max(ipv4s+ipv6s, hostnames)
	case protocol.AddressIP:
		return ipv4s + ipv6s
	case protocol.AddressIPv4OrHostname:
		return max(ipv4s, hostnames)
	}
	return len(t[wanted])
}
