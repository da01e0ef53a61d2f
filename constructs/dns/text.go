package dns

import (
	"errors"
	"regexp"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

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

// validText leaves out what providers escape in different ways, and what could not be split by counting characters.
var validText = regexp.MustCompile(`^[ -~]+$`)

func textContent(scope constructs.Construct, target Target, format TextFormat) (content, error) {
	const problem = "is empty or not printable ASCII, which a TXT record must be"
	err := refuseLiterals(target, validText.MatchString, problem)
	var texts []any
	for _, part := range partsOf(target) {
		values, isListed := part.(listed)
		if _, missing := part.(missingTarget); !isListed && !missing {
			err = errors.New(`Target: a TXT record takes dns.Values, as in dns.Values(*web.Annotation("example.com/proof"))`)
		}
		texts = append(texts, []string(values))
	}
	plain := tf.Exprf("distinct(flatten(%s))", block.NewLocal(scope, "texts", texts).Ref)
	c, values := content{recordType: TXT}, plain
	switch format {
	case PlainText:
	case QuotedText:
		values = tf.Exprf(`[for text in %s : join(" ", [for part in regexall(".{1,255}", text) : format("\"%%s\"", %s)])]`, plain, escaped("part"))
	default:
		c.recordType, err = A, errors.Join(err, errors.New("Type: this zone takes no TXT records, as its Traits have no Text"))
	}
	c.values = block.NewLocal(scope, "values", values)
	c.require(tf.Exprf("length(%s) > 0", plain), noValues)
	c.require(tf.Exprf("alltrue([for text in %s : can(regex(%q, text))])", plain, validText), "a value "+problem+".")
	return c, err
}

// escaped puts a backslash before each quote and backslash.
func escaped(text tf.Expr) tf.Expr {
	return tf.Exprf("replace(replace(%s, %q, %q), %q, %q)", text, `\`, `\\`, `"`, `\"`)
}

// eachValue returns the list of change for each of a set's values. change calls that value "value".
func eachValue(scope constructs.Construct, set RecordSet, change tf.Expr) tf.Expr {
	return tf.Exprf("[for value in %s : %s]", block.NewLocal(scope, "given", set.Values).Ref, change)
}
