package dns

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// content is a record's type and values.
type content struct {
	// recordType is a token when it follows the target.
	recordType Type
	values     block.Local
	// source is what the values are made from.
	source any
	// module is the call that works out and guards all but text, and preconditions guard that.
	module        tf.Expr
	preconditions []block.Precondition
}

func (c content) follows() bool { return tf.HasToken(string(c.recordType)) }

// typeOf returns the type that is asked for. It is "" if that follows the target.
func typeOf(scope constructs.Construct, given Type, target Target, traits Traits) Type {
	_, canBeEither := target.(eitherTarget)
	switch asked := check.Choice(scope, "Type", given, A, AAAA, CNAME, TXT, Alias, AliasAAAA); {
	case tf.HasToken(string(asked)):
		synth.Refuse(scope, "Type", "cannot be a token, since it chooses the resource and what is waited for")
	case asked.isAlias() && !traits.Aliases:
		synth.Refuse(scope, "Type", "only Route 53 has aliases; use a CNAME")
	case asked == TXT && traits.Text != PlainText && traits.Text != QuotedText:
		synth.Refuse(scope, "Type", "this zone takes no TXT records, as its Traits have no Text")
	case asked != "" || traits.FollowsTarget && canBeEither:
		return asked
	}
	return A
}

// addressContent calls the module that the record modules call too, which fails a plan or an apply on a doubtful value.
func addressContent(scope constructs.Construct, asked Type, target Target, n name, traits Traits) content {
	targets := lists.Map(partsOf(target), func(part Target) any { return ask(part, asked) })
	module := block.NewModule(scope, "content", "route53-record/record", block.Props{Unordered: true, Attributes: map[string]any{
		"zone": n.domain, "name": n.fqdn + ".", "type": tf.Exprf("%q", asked), "targets": targets,
		"traits": map[string]any{"aliases": traits.Aliases, "apex_cname": traits.ApexCNAME, "one_value": traits.OneValue},
	}}).Address()
	c := content{recordType: asked, source: targets, module: module, values: block.NewLocal(scope, "values",
		tf.Exprf(`[for value in %[1]s.values : %[1]s.is_alias || %[1]s.type == "CNAME" ? "${value}." : value]`, module+".checked"))}
	if asked == "" {
		c.recordType = Type(*block.NewLocal(scope, "type", tf.Exprf("%[1]s.is_alias ? %[2]q : %[1]s.type", module+".checked", Alias)).AsString())
	}
	return c
}

// ask returns one of that module's targets. It calls only what the type needs, since each call makes a target wait.
func ask(target Target, asked Type) map[string]any {
	var ipv4s, ipv6s *[]*string
	var hostname *string
	switch asked {
	case "":
		ipv4s, hostname = target.(eitherTarget).Ipv4sOrHostname()
	case A:
		ipv4s = target.Ipv4s()
	case AAAA:
		ipv6s = target.Ipv6s()
	default:
		hostname = target.Hostname()
	}
	if aws, isAWS := target.(awsTarget); isAWS && asked.isAlias() {
		aws.AwsLbName()
	}
	found := map[string]any{"ipv4s": check.OrZero(ipv4s), "ipv6s": check.OrZero(ipv6s), "hostname": check.OrZero(hostname)}
	if counting, canCount := target.(countingTarget); canCount && hostname != nil {
		// The module only counts them.
		found["hostnames"] = cdktf.Fn_Range(new(0.0), counting.HostnameCount(), nil)
	}
	return found
}

// guard stops whatever would have Terraform delete the old record before the new value is known.
func (c content) guard(scope constructs.Construct, record cdktf.TerraformResource, traits Traits) {
	block.AddPreconditions(scope, record, c.preconditions...)
	switch {
	case c.module == "", traits.FollowsTarget && traits.FixedType == "":
	case c.follows():
		block.Ignore(record, traits.FixedType)
		block.KeepFirst(scope, "first-"+traits.FixedType, record, c.module+".checked.type",
			"the target now needs a CNAME instead of an A record, or the reverse; set Type to make the change.")
	default:
		block.AddPostcondition(scope, record, block.Precondition{
			Holds:   tf.Exprf("%s.may_be_replaced || %s", c.module, tf.IsKnown("self.id")),
			Message: "its Type has changed, and the old record would be deleted before the new value is known. Deploy the edit of the target first, with the old Type.",
		})
	}
}

// TextFormat is how a zone wants the values of a TXT record.
type TextFormat string

// The formats of text.
const (
	// PlainText is each value as it was given.
	PlainText TextFormat = "plain"
	// QuotedText is each value as in a zone file: quoted strings of at most 255 characters, with spaces between them
	// and a backslash before each quote or backslash inside them.
	QuotedText TextFormat = "quoted"
)

func textContent(scope constructs.Construct, target Target, traits Traits) content {
	var texts []any
	for _, part := range partsOf(target) {
		text, isValue := part.(value)
		if texts = append(texts, []string{string(text)}); !isValue {
			synth.Refuse(scope, "Target", `a TXT record takes dns.Values, as in dns.Values(*web.Annotation("example.com/proof"))`)
		}
	}
	plain := tf.Exprf("distinct(flatten(%s))", block.NewLocal(scope, "texts", texts).Ref)
	values := plain
	if traits.Text == QuotedText {
		values = tf.Exprf(`[for text in %s : join(" ", [for part in regexall(".{1,255}", text) : format("\"%%s\"", %s)])]`, plain, escaped("part"))
	}
	c := content{recordType: TXT, source: texts, values: block.NewLocal(scope, "values", values), preconditions: []block.Precondition{
		{Holds: tf.Exprf("length(%s) > 0", plain), Message: "the target has no value for this record, and an empty list would delete it."},
		// This leaves out what providers escape in different ways, and what could not be split by counting characters.
		{Holds: tf.Exprf(`alltrue([for text in %s : can(regex("^[ -~]+$", text))])`, plain), Message: "a value is empty or not printable ASCII, which a TXT record must be."},
	}}
	if traits.OneValue {
		c.preconditions = append(c.preconditions, block.Precondition{
			Holds: tf.Exprf("length(%s) < 2", plain), Message: "a record in this zone holds one value, and the target has several; add a Record for each.",
		})
	}
	return c
}

// escaped puts a backslash before each quote and backslash.
func escaped(text tf.Expr) tf.Expr {
	return tf.Exprf("replace(replace(%s, %q, %q), %q, %q)", text, `\`, `\\`, `"`, `\"`)
}

// eachValue returns the list of change for each of a set's values. change calls that value "value".
func eachValue(scope constructs.Construct, set RecordSet, change tf.Expr) tf.Expr {
	return tf.Exprf("[for value in %s : %s]", block.NewLocal(scope, "given", set.Values).Ref, change)
}
