package firewall

import (
	"cmp"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// Firewall is one firewall, with the port to open on it.
type Firewall interface {
	// Limits says what one rule can hold, which Allow then enforces.
	Limits() Limits
	// NewRule adds the provider's resource to scope. It must update its sources in place. An error is a mistake in
	// the firewall's own fields, and should start with the field's name.
	NewRule(scope constructs.Construct, rule Rule) (cdktf.TerraformResource, error)
}

// Limits is what a firewall's rule cannot hold, and what Allow may do about it.
type Limits struct {
	// OneSource means a single address or range in each rule.
	OneSource bool
	// Countable lets AllowProps.Count make a rule for each source. Rule.Index must keep their names apart, and the
	// firewall must allow two of them the same source, as they may have during an apply.
	Countable bool
	IPv4Only  bool
	// NoOverlap has Allow leave out each source that is inside another.
	NoOverlap bool
	// OneResource means that NewRule makes a whole group, which holds both families and has an id.
	OneResource bool
	// Adopts means that NewRule heeds Rule.Adopt.
	Adopts bool
}

// Rule is checked sources, for a Firewall to admit.
type Rule struct {
	// Family is IPv4 or IPv6. Under Limits.OneResource it may also be DualStack.
	Family Family
	// CIDRs is a token for a list that is never empty and never holds 0.0.0.0 or ::.
	CIDRs *[]*string
	// Name comes from the construct's path, and has only lower-case letters, digits and hyphens.
	Name      string
	DependsOn []cdktf.ITerraformDependable
	// Index counts from 0 the rules that AllowProps.Count asks for.
	Index int
	// Adopt asks for a rule that exists to be taken over.
	Adopt bool
}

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
func (f Family) checked(owner constructs.Construct) Family {
	if f = check.Choice(owner, "Family", f, IPv4, IPv6, DualStack); tf.HasToken(string(f)) {
		synth.Refuse(owner, "Family", "cannot be a token, since it chooses the rules and what is waited for")
		return IPv4
	}
	return cmp.Or(f, IPv4)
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
