package firewall

import (
	"cmp"
	"errors"
	"strings"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// Family is an IP family, or both.
type Family string

// The families that Allow can admit.
const (
	IPv4 Family = "IPv4"
	IPv6 Family = "IPv6"
	// DualStack waits for both, and makes a rule for each.
	DualStack Family = "DualStack"
)

// checked returns the constant that f is in any letter case. It is IPv4 for a blank, and after a mistake.
func (f Family) checked(limits Limits) (Family, error) {
	family, err := check.Choice("Family", cmp.Or(strings.TrimSpace(string(f)), string(IPv4)), string(IPv4), string(IPv6), string(DualStack))
	switch {
	case err != nil:
	case tf.HasToken(family):
		err = errors.New("Family: cannot be a token, since it chooses the rules and what is waited for")
	case Family(family) != IPv4 && limits.IPv4Only:
		err = errors.New("Family: this firewall holds only IPv4")
	default:
		return Family(family), nil
	}
	return IPv4, err
}

func (f Family) each() []Family {
	if f == DualStack {
		return []Family{IPv4, IPv6}
	}
	return []Family{f}
}

// holds tests whether the address or range in an expression is of the family, which is IPv4 or IPv6.
func (f Family) holds(address tf.Expr) tf.Expr {
	return tf.Exprf(`strcontains(%s, ":") == %t`, address, f == IPv6)
}
