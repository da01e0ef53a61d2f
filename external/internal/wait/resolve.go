package wait

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"
)

// attemptLimit bounds one lookup or probe, so that a lost packet does not use up the wait.
const attemptLimit = 4 * time.Second

// resolve returns the IPs of all the host names, or an error if any has none. server is "" for the system's resolver.
func resolve(ctx context.Context, server string, hostnames []string) ([]netip.Addr, error) {
	// Without StrictErrors, a failed A lookup would go unnoticed beside a good AAAA one.
	resolver := &net.Resolver{StrictErrors: true}
	if server != "" {
		resolver.PreferGo = true
		resolver.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server)
		}
	}
	var all []netip.Addr
	for _, hostname := range hostnames {
		ips, err := lookUp(ctx, resolver, hostname)
		if lookup, ok := errors.AsType[*net.DNSError](err); ok && !lookup.IsNotFound {
			return nil, fmt.Errorf("%s does not resolve: the resolver gave no answer", hostname)
		} else if err != nil {
			return nil, fmt.Errorf("%s does not resolve: there is no such name", hostname)
		}
		all = append(all, ips...)
	}
	return all, nil
}

func lookUp(ctx context.Context, resolver *net.Resolver, hostname string) ([]netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptLimit)
	defer cancel()
	if strings.Contains(hostname, ".") {
		// The final dot keeps a search domain's wildcard from answering for a name that does not exist yet.
		hostname += "."
	}
	return resolver.LookupNetIP(ctx, "ip", hostname)
}
