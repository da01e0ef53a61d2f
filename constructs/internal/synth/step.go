package synth

import (
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// Output is what one step writes, in Terraform's JSON syntax.
//
// CDKTF joins it to the blocks that it writes itself: objects merge, lists are joined, and any other value of a user's wins.
type Output struct {
	Config map[string]any
	// IsFinal is false in the steps that only prepare or validate, after which an Aspect or a test may still add more.
	IsFinal bool
	// IsValidating is true in the one step that may still Warn.
	IsValidating bool
	kept         map[any]any
}

// Write has the stack's step call write, after all that were given earlier. The step may run several times.
func Write(scope constructs.IConstruct, write func(*Output)) {
	s := StackOf(scope)
	s.writers = append(s.writers, write)
}

// Block returns the attributes that are written for an address, such as data.external.peek or module.web.
func (o *Output) Block(address tf.Expr) map[string]any {
	return tf.Child(o.Config, Section(address)...)
}

// Section returns the path of a block in a configuration.
func Section(address tf.Expr) []string {
	path := strings.Split(string(address), ".")
	if path[0] == "data" || path[0] == "module" {
		return path
	}
	return append([]string{"resource"}, path...)
}

// Append adds items to a list of a block, or of the configuration.
func Append[T any](parent map[string]any, name string, items ...T) {
	for _, item := range items {
		parent[name] = append(tf.Items(parent[name]), item)
	}
}

// Local writes a local value, given as local.NAME, that is already encoded.
func (o *Output) Local(ref tf.Expr, value any) {
	tf.Child(o.Config, "locals")[strings.TrimPrefix(string(ref), "local.")] = value
}

// Once returns what get gave for the same key earlier in this step.
func Once[T any](o *Output, key any, get func() T) T {
	if _, known := o.kept[key]; !known {
		o.kept[key] = get()
	}
	return o.kept[key].(T)
}

func (s *Stack) step(out *Output) *Output {
	out.Config, out.kept = map[string]any{}, map[any]any{}
	s.found, s.inStep = nil, true
	defer func() { s.inStep = false }()
	for _, write := range s.writers {
		write(out)
	}
	return out
}

// element is how CDKTF asks for the step's output: once to find what one stack uses of another, and once to write it.
type element struct {
	cdktf.TerraformElement
	stack *Stack
}

// ToTerraform implements cdktf.TerraformElement. Only a lazy value is told which of the two it is asked for.
func (e *element) ToTerraform() any { return cdktf.Lazy_AnyValue(&producer{e.stack}, nil) }

type producer struct{ stack *Stack }

// Produce implements cdktf.IAnyProducer.
func (p *producer) Produce(context cdktf.IResolveContext) any {
	if *context.Preparing() {
		return map[string]any{"tokens": tokensIn(p.stack.step(&Output{}).Config)}
	}
	return p.stack.step(&Output{IsFinal: true}).Config
}

// tokensIn leaves out our own text, which is most of the output and refers to no other stack.
func tokensIn(config map[string]any) []any {
	found := []any{}
	tf.Map(config, func(_ string, value any) any {
		if text, isText := value.(string); tf.HasToken(text) || !isText && value != nil && !tf.IsLiteral(value) {
			// A list's token is valid only in a list of its own.
			found = append(found, []any{value})
		}
		return value
	})
	return found
}
