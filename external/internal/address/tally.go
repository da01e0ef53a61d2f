package address

import (
	"strings"

	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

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
