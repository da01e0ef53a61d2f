package firewall

import "github.com/kubestatus/kubestatus/internal/lists"

// Source is whom a rule admits, as IPs or CIDRs. Each construct of package kube is one.
// Allow calls only the methods of the families that it admits, since calling one makes the source wait for it.
type Source interface {
	Ipv4s() *[]*string
	Ipv6s() *[]*string
}

// countedSource can wait until it has that many addresses of each family that is asked for.
type countedSource interface {
	RequireAddresses(count int)
}

// Addresses is a source of IPs and CIDRs, each a literal or a token such as *egress.Field("status.ip").
// One of a family that is not admitted is an error.
func Addresses(addresses ...string) Source {
	return mixed{new(lists.Map(addresses, func(address string) *string { return &address }))}
}

// List is like Addresses, for a list token such as egress.ListField("status.ips").
func List(addresses *[]*string) Source { return mixed{addresses} }

// mixed cannot tell its families apart before the apply, so it gives everything for both, and guard sorts it out.
type mixed struct{ addresses *[]*string }

func (m mixed) Ipv4s() *[]*string { return m.addresses }
func (m mixed) Ipv6s() *[]*string { return m.addresses }
