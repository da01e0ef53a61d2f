package address

import (
	"net/netip"
	"strings"

	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Tally counts the distinct addresses of many lists, at a cost for each change that does not grow with their number.
// Its zero value is empty.
type Tally struct {
	uses                           map[string]int
	ipv4s, ipv6s, hostnames, inAWS int
}

// Add counts a list in, or with a step of -1 out again.
func (t *Tally) Add(list List, step int) {
	for _, ip := range list.IPs {
		t.addIP(ip, t.change(ip.String(), step))
	}
	for _, name := range list.Hostnames {
		change := t.change(strings.ToLower(name), step)
		t.hostnames += change
		if isAWS(name) {
			t.inAWS += change
		}
	}
}

func (t *Tally) addIP(ip netip.Addr, change int) {
	if ip.Is6() {
		t.ipv6s += change
	} else {
		t.ipv4s += change
	}
}

// change returns the step if the address is new or is now gone, and otherwise 0.
func (t *Tally) change(address string, step int) int {
	if t.uses == nil {
		t.uses = map[string]int{}
	}
	before := t.uses[address]
	if t.uses[address] += step; t.uses[address] == 0 {
		delete(t.uses, address)
	} else if before != 0 {
		return 0
	}
	return step
}

// Count returns how many are of that sort. It does not add IPs to host names, since one balancer may publish both.
func (t *Tally) Count(wanted protocol.Address) int {
	switch wanted {
	case protocol.AddressIP:
		return t.ipv4s + t.ipv6s
	case protocol.AddressIPv4:
		return t.ipv4s
	case protocol.AddressIPv6:
		return t.ipv6s
	case protocol.AddressHostname:
		return t.hostnames
	case protocol.AddressAWS:
		return t.inAWS
	case protocol.AddressIPv4OrHostname:
		return max(t.ipv4s, t.hostnames)
	}
	return max(t.ipv4s+t.ipv6s, t.hostnames)
}
