// Package dns has a CDKTF construct that points a DNS record at a load balancer, on any provider.
//
// Record works out the name, the type and the values, and guards them. A Zone only writes the provider's resource, so
// another provider is one small type in your own package.
package dns

import (
	"cmp"
	"errors"
	"math"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
)

// Type is a record's type.
type Type string

// The types of record.
const (
	A     Type = "A"
	AAAA  Type = "AAAA"
	CNAME Type = "CNAME"
	// TXT takes plain text from Values, and quotes and splits it as the provider needs.
	TXT Type = "TXT"
	// Alias and AliasAAAA are Route 53's A and AAAA aliases to an AWS load balancer.
	Alias     Type = "ALIAS"
	AliasAAAA Type = "ALIAS_AAAA"
)

func (t Type) isAlias() bool { return t == Alias || t == AliasAAAA }

// served returns the type that a resolver sees.
func (t Type) served() Type { return cmp.Or(map[Type]Type{Alias: A, AliasAAAA: AAAA}[t], t) }

// DefaultTTL is short, because a load balancer that is replaced gets a new address.
const DefaultTTL = 60

// RecordProps describes a record. Zone and Target are required.
type RecordProps struct {
	Zone Zone
	// Name is relative ("www"), full ("www.example.com", with or without a final dot), a wildcard ("*"), or the
	// apex ("@" or empty).
	Name string
	// Target is a construct of package kube, or Targets or Values.
	Target Target
	// Type defaults to A. On Route 53, Google Cloud DNS and Cloudflare, the default follows a single construct of
	// package kube: A if it has an IPv4 address, else an alias or a CNAME.
	Type Type
	// TTL is in seconds, and defaults to DefaultTTL.
	TTL float64
	// Adopt takes over the record of that name and type, and replaces its values. A destroy then deletes it.
	// On RFC 2136, Azure and Cloudflare it must exist.
	Adopt     bool
	DependsOn []cdktf.ITerraformDependable
}

// Record is a DNS record whose values follow its target.
type Record struct {
	constructs.Construct
	fqdn     string
	applied  *string
	resource cdktf.TerraformResource
}

// NewRecord adds a record. Configure the zone's provider in the stack: azurerm needs a features block, even an empty one.
func NewRecord(scope constructs.Construct, id string, props *RecordProps) *Record {
	r, p := &Record{}, check.OrZero(props)
	synth.Attach(r, scope, id)
	target := usable(r, p.Target)
	if check.IsNil(p.Zone) {
		synth.Refuse(r, "Zone", `is required, as in dns.RFC2136{Zone: "example.com"}`)
		r.resource = block.NewStandIn(r, "stand-in")
		return r
	}
	name, err := newName(r, p.Zone.Domain(), p.Name)
	synth.Report(r, err)
	r.fqdn = name.fqdn
	var traits Traits
	if described, ok := p.Zone.(ZoneWithTraits); ok {
		traits = described.Traits()
	}
	if p.Adopt && !traits.Adopts {
		synth.Refuse(r, "Adopt", "needs a zone whose Traits have Adopts; import its Resource() instead")
	}
	var content content
	if asked := typeOf(r, p.Type, target, traits); asked == TXT {
		content = textContent(r, target, traits)
	} else {
		content = addressContent(r, asked, target, name, traits)
	}
	r.resource, err = p.Zone.NewRecordSet(r, RecordSet{
		Domain: name.domain, FQDN: name.fqdn, Name: name.relative,
		Type: content.recordType, TTL: check.InRange(r, "TTL", cmp.Or(p.TTL, DefaultTTL), 0, math.MaxInt32),
		Values: content.values.AsList(), Adopt: p.Adopt, DependsOn: block.Dependencies(r, p.DependsOn),
	})
	if check.IsNil(r.resource) {
		r.resource, err = block.NewStandIn(r, "stand-in"), cmp.Or(err, errors.New("Zone: NewRecordSet returned no resource"))
	}
	synth.Report(r, err)
	block.AddPreconditions(r, r.resource, name.preconditions...)
	content.guard(r, r.resource, traits)
	block.AddClaims(r, r.resource, func(written block.Written) []synth.Claim { return claims(r, written, traits, name, content) })
	block.Identify(r, func(out *synth.Output) block.Identity {
		return identity(r, block.WrittenOf(out, r.resource), traits, content, target)
	})
	return r
}

// Fqdn returns the record's full name, with no final dot. What uses it does not wait for the record.
func (r *Record) Fqdn() *string { return new(r.fqdn) }

// AppliedFqdn returns the same name as a token, so that what uses it is applied after the record.
func (r *Record) AppliedFqdn() *string {
	if r.applied == nil {
		// Its input stays known in every plan, where the record's own attributes may not.
		r.applied = block.NewResource(r, "applied", block.Props{
			Type: "terraform_data", DependsOn: []cdktf.ITerraformDependable{r.resource}, Attributes: map[string]any{"input": r.fqdn},
		}).GetStringAttribute(new("input"))
	}
	return new(*r.applied)
}

// Resource returns the provider's resource, for overrides, imports and moves.
func (r *Record) Resource() cdktf.TerraformResource { return r.resource }

// Fqn lets the record stand in DependsOn.
func (r *Record) Fqn() *string { return r.resource.Fqn() }

// ToString returns the construct's path.
func (r *Record) ToString() *string { return r.Node().Path() }
