package block

import (
	"regexp"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Written is a resource as the synth will write it, with its user's overrides, for the keys of claims.
type Written struct {
	resource cdktf.TerraformResource
	body     map[string]any
}

// AddClaims fails the synth if a resource's claim clashes with another. One that may not exist claims nothing: it has
// been moved, or has a count or a for_each.
func AddClaims(owner constructs.Construct, resource cdktf.TerraformResource, claims func(Written) []synth.Claim) {
	b := Of(resource)
	synth.StackOf(owner).AddClaims(owner, func(out *synth.Output) []synth.Claim {
		if b.IsSingle(out) {
			return claims(WrittenOf(out, resource))
		}
		return nil
	})
}

// WrittenOf returns a resource as this step will write it.
func WrittenOf(out *synth.Output, resource cdktf.TerraformResource) Written {
	return Written{resource, Of(resource).body(out)}
}

// Provider returns the resource's aliased provider, or "" for the stack's own.
func (w Written) Provider() string {
	if provider := w.Spelling("provider"); strings.Contains(provider, ".") {
		return provider
	}
	return ""
}

// Member returns an attribute or a member of one, or nil. A list of one nested block stands for that block.
func (w Written) Member(path ...string) any {
	var value any = w.body
	for _, name := range path {
		if items := tf.Items(value); len(items) == 1 {
			// jsii leaves its own wrapper around an object in a list.
			value = tf.Member(items[0], "$jsii.map")
		}
		value = tf.Member(value, name)
	}
	return value
}

// Spelling returns the Spelling of a Member, or "" if it is not set.
func (w Written) Spelling(path ...string) string { return Spelling(w.resource, w.Member(path...)) }

// Place returns the resource's Provider, and the Spelling of each of those attributes.
func (w Written) Place(attributes ...string) []string {
	return append([]string{w.Provider()}, lists.Map(attributes, func(attribute string) string { return w.Spelling(attribute) })...)
}

var localRef = regexp.MustCompile(`\blocal\.[\w-]+`)

// Spelling returns text that two values have in common only if they are equal. Literal text is itself. A token is its
// expression, with our locals written out, since each construct has its own.
func Spelling(scope constructs.Construct, value any) string {
	if value == nil {
		return ""
	}
	text, isText := value.(string)
	if !isText || tf.HasToken(text) {
		resolved := tf.Resolve(scope, value)
		if text, isText = resolved.(string); !isText {
			text = encode.JSON(resolved)
		}
	}
	return localRef.ReplaceAllStringFunc(text, func(ref string) string {
		if local, ours := notesOf(scope).locals[ref]; ours {
			return "(" + Spelling(scope, local) + ")"
		}
		return ref
	})
}
