package firewall

import (
	"errors"
	"fmt"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// room is how many sources of each family an Allow's rules hold.
type room struct {
	// count is 0 for any number.
	count int
	// wayOut is advice for a user who has another number.
	wayOut string
}

func newRoom(on Firewall, limits Limits, count int) (room, error) {
	one := room{1, "narrow From, as with firewall.Addresses(*lb.Ip()), and add an Allow for each"}
	if advised, ok := on.(interface{ wayOut() string }); ok {
		one.wayOut = advised.wayOut()
	}
	switch {
	case count < 0:
		return one, fmt.Errorf("Count: must be at least 1, not %d", count)
	case !limits.OneSource && count > 0:
		return room{}, errors.New("Count: is only for a firewall whose rule holds one source; this one holds any number")
	case !limits.OneSource:
		return room{}, nil
	case limits.Countable:
		return room{max(count, 1), "set Count to their number"}, nil
	case count > 1:
		return one, fmt.Errorf("Count: this firewall cannot have a rule for each source; %s", one.wayOut)
	}
	return one, nil
}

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

// guard makes the lists, and the preconditions that fail a plan or an apply on a doubtful one.
func guard(owner constructs.Construct, from Source, admitted Family, room room, noOverlap bool) guarded {
	if check.IsNil(from) {
		synth.Refuse(owner, "From", "is required")
		from = List(nil)
	}
	families := admitted.each()
	addresses := lists.Map(families, func(family Family) []*string {
		get := map[Family]func() *[]*string{IPv4: from.Ipv4s, IPv6: from.Ipv6s}[family]
		return lists.Filter(check.OrZero(get()), func(address *string) bool { return address != nil })
	})
	if counted, ok := from.(countedSource); ok && room.count > 1 {
		counted.RequireAddresses(room.count)
	}
	given := block.NewLocal(owner, "from", addresses).Ref
	cidrs := block.NewLocal(owner, "cidrs", tf.Exprf(
		`[for a in flatten(%s) : strcontains(a, "/") ? trimspace(a) : format("%%s/%%d", trimspace(a), strcontains(a, ":") ? 128 : 32)]`, given)).Ref

	g := guarded{cidrs: map[Family]block.Local{}}
	const (
		noHostBits = `cidrhost(c, 0) == cidrhost(format("%s/%d", split("/", c)[0], strcontains(c, ":") ? 128 : 32), 0)`
		// IPv4 that is written as IPv6 could hide 0.0.0.0.
		notMapped   = `strcontains(cidrhost(c, 0), ":") == strcontains(c, ":")`
		notEveryone = `!contains(["0.0.0.0", "::"], cidrhost(c, 0))`
	)
	refused := block.NewLocal(owner, "refused", tf.Exprf("[for c in %s : c if !try(%s && %s && %s, false)]", cidrs, noHostBits, notMapped, notEveryone)).Ref
	g.require(tf.Exprf("length(%s) == 0", refused),
		"a source is not an IP or a CIDR without host bits, or it starts at 0.0.0.0 or ::, which would admit far more than was meant: %s.", tf.TokenOf("jsonencode("+refused+")"))
	for _, family := range families {
		own := block.NewLocal(owner, string(family)+"-cidrs", tf.Exprf("distinct([for c in %s : try(cidrsubnet(c, 0, 0), c) if %s])", cidrs, family.holds("c")))
		if noOverlap {
			own = block.NewLocal(owner, string(family)+"-outermost", outermost(own.Ref))
		}
		g.cidrs[family] = own
		g.require(tf.Exprf("length(%s) > 0", own.Ref), "From has no %s address, and a rule with no source may admit everyone.", family)
		if room.count == 1 {
			g.require(tf.Exprf("length(%s) < 2", own.Ref), "this firewall holds one %s address in a rule, and From has several; %s.", family, room.wayOut)
		} else if room.count > 1 {
			g.require(tf.Exprf("length(%s) <= %d", own.Ref, room.count), "Count is %d, and From has more %s addresses, which would be dropped; %s.", room.count, family, room.wayOut)
			g.require(tf.Exprf("length(%s) >= %d", own.Ref, room.count), "Count is %d, and From has fewer %s addresses; %s.", room.count, family, room.wayOut)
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
