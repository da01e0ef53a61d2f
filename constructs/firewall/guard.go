package firewall

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// guarded is the CIDRs of each family, and what must hold before any rule is written.
type guarded struct {
	cidrs         map[Family]block.Local
	preconditions []block.Precondition
}

func (g *guarded) require(holds tf.Expr, format string, args ...any) {
	g.preconditions = append(g.preconditions, block.Precondition{Holds: holds, Message: fmt.Sprintf(format, args...)})
}

// all returns the CIDRs of one family, or of both with IPv4 first.
func (g *guarded) all(family Family) tf.Expr {
	if family == DualStack {
		return tf.Exprf("concat(%s, %s)", g.cidrs[IPv4].Ref, g.cidrs[IPv6].Ref)
	}
	return g.cidrs[family].Ref
}

// guard checks what it can at synth, and everything again in preconditions.
func guard(owner constructs.Construct, from Source, admitted Family, room room, noOverlap bool) guarded {
	families := admitted.each()
	var lists []any
	var all []*string
	for _, family := range families {
		get := from.Ipv4s
		if family == IPv6 {
			get = from.Ipv6s
		}
		list := slices.DeleteFunc(slices.Clone(check.OrZero(get())), func(address *string) bool { return address == nil })
		lists, all = append(lists, &list), append(all, list...)
	}
	if counted, ok := from.(countedSource); ok && room.count > 1 {
		counted.RequireAddresses(room.count)
	}
	synth.Report(owner, checkLiterals(all, families, room))
	given := block.NewLocal(owner, "from", lists).Ref
	cidrs := block.NewLocal(owner, "cidrs", tf.Exprf(
		`[for a in flatten(%s) : strcontains(a, "/") ? trimspace(a) : format("%%s/%%d", trimspace(a), strcontains(a, ":") ? 128 : 32)]`, given)).Ref

	g := guarded{cidrs: map[Family]block.Local{}}
	const (
		noHostBits = `cidrhost(c, 0) == cidrhost(format("%s/%d", split("/", c)[0], strcontains(c, ":") ? 128 : 32), 0)`
		// IPv4 that is written as IPv6 could hide 0.0.0.0.
		notMapped   = `strcontains(cidrhost(c, 0), ":") == strcontains(c, ":")`
		notEveryone = `!contains(["0.0.0.0", "::"], cidrhost(c, 0))`
	)
	g.require(tf.Exprf("alltrue([for c in %s : try(%s && %s && %s, false)])", cidrs, noHostBits, notMapped, notEveryone),
		"a source is not an IP or a CIDR without host bits, or it starts at 0.0.0.0 or ::, which would admit far more than was meant.")
	for _, family := range families {
		own := block.NewLocal(owner, string(family)+"-cidrs", tf.Exprf("distinct([for c in %s : try(cidrsubnet(c, 0, 0), c) if %s])", cidrs, family.holds("c")))
		if noOverlap {
			own = block.NewLocal(owner, string(family)+"-outermost", outermost(own.Ref))
		}
		g.cidrs[family] = own
		g.require(tf.Exprf("length(%s) > 0", own.Ref), "From has no %s address, and a rule with no source may admit everyone.", family)
		if room.count > 0 {
			g.require(tf.Exprf("length(%s) <= %d", own.Ref, room.count), "%s", room.tooMany(family))
		}
		if room.count > 1 {
			g.require(tf.Exprf("length(%s) >= %d", own.Ref, room.count), "%s", room.tooFew(family))
		}
		if len(families) == 1 {
			g.require(tf.Exprf("alltrue([for c in %s : %s])", cidrs, family.holds("c")), "a source is not %s and would be dropped; set Family, or narrow From.", family)
		}
	}
	return g
}

// outermost leaves out each CIDR that is inside another, which admits the same addresses.
func outermost(cidrs tf.Expr) tf.Expr {
	const (
		wider    = `tonumber(split("/", other)[1]) < tonumber(split("/", c)[1])`
		contains = `cidrsubnet(format("%s/%s", split("/", c)[0], split("/", other)[1]), 0, 0) == other`
	)
	return tf.Exprf("[for c in %[1]s : c if !anytrue([for other in %[1]s : try(%s && %s, false)])]", cidrs, wider, contains)
}

func checkLiterals(addresses []*string, families []Family, room room) error {
	var problems []error
	found, hasTokens := map[Family][]netip.Prefix{}, false
	for _, address := range addresses {
		if tf.HasToken(*address) {
			hasTokens = true
			continue
		}
		prefix, err := parseLiteral(strings.TrimSpace(*address))
		family := IPv4
		if prefix.Addr().Is6() {
			family = IPv6
		}
		switch {
		case err != nil:
			problems = append(problems, fmt.Errorf("From: %q %w", *address, err))
		case !slices.Contains(families, family):
			problems = append(problems, fmt.Errorf("From: %s is %s and would be dropped; set Family", *address, family))
		case !slices.Contains(found[family], prefix):
			found[family] = append(found[family], prefix)
		}
	}
	for _, family := range families {
		switch count := len(found[family]); {
		case room.count > 0 && count > room.count:
			problems = append(problems, errors.New("From: "+room.tooMany(family)))
		case hasTokens || len(problems) > 0:
		case count == 0:
			problems = append(problems, fmt.Errorf("From: has no %s address", family))
		case count < room.count:
			problems = append(problems, errors.New("From: "+room.tooFew(family)))
		}
	}
	return errors.Join(problems...)
}

func parseLiteral(text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(text)
	if ip, ipErr := netip.ParseAddr(text); ipErr == nil && ip.Zone() == "" {
		prefix, err = ip.Prefix(ip.BitLen())
	}
	switch {
	case err != nil || prefix.Addr().Is4In6():
		return prefix, errors.New("is not an IP or a CIDR")
	case prefix.Masked().Addr().IsUnspecified():
		return prefix, errors.New("would admit far more than was meant, and is never allowed")
	case prefix != prefix.Masked():
		return prefix, fmt.Errorf("has host bits; write %s or %s", prefix.Masked(), prefix.Addr())
	}
	return prefix, nil
}
