package dns

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// RFC2136 is a zone on a server that takes dynamic updates, such as BIND, through the hashicorp/dns provider.
type RFC2136 struct {
	// Zone is the zone's name, such as "example.com".
	Zone string
	// Provider is for an aliased provider; it defaults to the stack's own.
	Provider cdktf.TerraformProvider
}

// Domain implements Zone.
func (z RFC2136) Domain() string { return z.Zone }

// Traits implements ZoneWithTraits.
func (RFC2136) Traits() Traits {
	return Traits{Key: []string{"zone", "name"}, Text: PlainText, Adopts: true}
}

// NewRecordSet implements Zone.
func (z RFC2136) NewRecordSet(scope constructs.Construct, set RecordSet) (cdktf.TerraformResource, error) {
	props := block.Props{Provider: z.Provider, DependsOn: set.DependsOn, Attributes: map[string]any{"zone": set.Domain + ".", "ttl": set.TTL}}
	switch set.Type {
	case CNAME:
		props.Type, props.Attributes["cname"] = "dns_cname_record", cdktf.Fn_Element(set.Values, new(0.0))
	case TXT:
		// The provider adds the quotes and splits a long value itself, but escapes nothing.
		props.Type, props.Attributes["txt"] = "dns_txt_record_set", eachValue(scope, set, escaped("value"))
	case AAAA:
		props.Type, props.Attributes["addresses"] = "dns_aaaa_record_set", set.Values
	default:
		props.Type, props.Attributes["addresses"] = "dns_a_record_set", set.Values
	}
	// The provider wants no name at all for the apex.
	switch {
	case tf.HasToken(set.Name):
		props.Attributes["name"] = tf.Exprf(`%[1]s == "@" ? null : %[1]s`, block.NewLocal(scope, "label", set.Name).Ref)
	case set.Name != apex:
		props.Attributes["name"] = set.Name
	}
	record := block.NewResource(scope, synth.MainID, props)
	if set.Adopt {
		block.Adopt(scope, record, set.FQDN+".")
	}
	return record, nil
}
