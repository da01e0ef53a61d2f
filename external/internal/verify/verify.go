// Package verify puts a ready verdict through the checks that take time: the hold after an edit, resolve, probe
// and settle.
package verify

import (
	"context"
	"net/netip"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/hold"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

const (
	// attemptLimit bounds one lookup or probe, so that a lost packet does not use up the wait.
	attemptLimit = 4 * time.Second
	// retryInterval is the pause between attempts.
	retryInterval = time.Second
)

// Resolver returns a host name's IPs, or an error in words for the user.
type Resolver func(ctx context.Context, hostname string) ([]netip.Addr, error)

// Prober returns nil if the address answers, or an error in words for the user.
type Prober func(ctx context.Context, address string) error

// Checks is what a verdict must pass.
type Checks struct {
	// Resolve is used only on a verdict that is Unresolved.
	Resolve Resolver
	Hold    hold.Hold
	// Probe may be nil.
	Probe  Prober
	Settle time.Duration
}

// ChecksOf returns the query's checks, on the real network.
func ChecksOf(query *protocol.Query) Checks {
	checks := Checks{Resolve: newResolver(query.Resolver, query.Addresses), Settle: query.Settle}
	if query.Probe != "" {
		checks.Probe = newProber(query.Probe, query.ProbeHost)
	}
	return checks
}
