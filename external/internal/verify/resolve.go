package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// ErrNoAnswer is a lookup that failed, and so shows nothing about the name.
var ErrNoAnswer = errors.New("the resolver gave no answer")

// All looks up each of the host names.
func (r Resolver) All(ctx context.Context, hostnames []string) (status.Lookups, error) {
	lookups := status.Lookups{}
	for _, hostname := range hostnames {
		ips, err := r(ctx, hostname)
		if err != nil {
			return nil, err
		}
		lookups[strings.ToLower(hostname)] = ips
	}
	return lookups, nil
}

// newResolver asks the DNS server at host:port, or the system's if server is "". It asks for each family alone, since
// Go's joint lookup hides the refusal of one behind the answer of the other.
func newResolver(server string, wanted []protocol.Address) Resolver {
	resolver := &net.Resolver{}
	if server != "" {
		resolver.PreferGo = true
		resolver.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server)
		}
	}
	return func(ctx context.Context, hostname string) ([]netip.Addr, error) {
		var ips [2][]netip.Addr
		var errs [2]error
		var lookups sync.WaitGroup
		for i, network := range []string{"ip4", "ip6"} {
			lookups.Go(func() {
				if ips[i], errs[i] = lookUp(ctx, resolver, network, hostname); !wantsFamily(wanted, network) {
					errs[i] = nil
				}
			})
		}
		lookups.Wait()
		found, err := slices.Concat(ips[:]...), cmp.Or(errs[:]...)
		if err == nil && len(found) == 0 {
			err = errors.New("there is no such name")
		}
		if err != nil {
			return nil, fmt.Errorf("%s does not resolve: %w", hostname, err)
		}
		return found, nil
	}
}

// wantsFamily is true of both families unless the query names only the other one.
func wantsFamily(wanted []protocol.Address, network string) bool {
	ipv4 := slices.Contains(wanted, protocol.AddressIPv4) || slices.Contains(wanted, protocol.AddressIPv4OrHostname)
	ipv6 := slices.Contains(wanted, protocol.AddressIPv6)
	return ipv4 == ipv6 || slices.Contains(wanted, protocol.AddressIP) || ipv4 == (network == "ip4")
}

// lookUp returns no error for a name that has no record of the family.
func lookUp(ctx context.Context, resolver *net.Resolver, network, hostname string) ([]netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptLimit)
	defer cancel()
	if strings.Contains(hostname, ".") {
		// The final dot keeps a search domain's wildcard from answering for a name that does not exist yet.
		hostname += "."
	}
	ips, err := resolver.LookupNetIP(ctx, network, hostname)
	if dnsErr, ok := errors.AsType[*net.DNSError](err); ok && !dnsErr.IsNotFound {
		return nil, ErrNoAnswer
	}
	for i, ip := range ips {
		if ips[i] = ip.Unmap(); !address.IsAssignable(ip) {
			return nil, fmt.Errorf("the resolver gave %s, as one that blocks the name does", ips[i])
		}
	}
	return ips, nil
}
