// Package block adds Terraform blocks to a stack, in their order and with their guards.
package block

import (
	"maps"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// Props describes a block. A module has no Type or Provider.
type Props struct {
	Type     string
	Provider cdktf.TerraformProvider
	// DependsOn may name other stacks' constructs. The block also follows what Node().AddDependency gives its scopes.
	DependsOn []cdktf.ITerraformDependable
	// Unordered is for a lookup that no dependency can affect, and that one would only make unknown in plans.
	Unordered bool
	// Attributes leaves out each one whose value is "".
	Attributes map[string]any
}

// Block is a resource, a data source or a module, with what the synth adds to it.
type Block struct {
	element cdktf.TerraformElement
	// kind is the start of its address. name is "" until it is first needed, since CDKTF ignores OverrideLogicalId from then on.
	kind, name string
	// nodes are those whose dependencies it follows.
	nodes                         []constructs.Node
	preconditions, postconditions []any
	ignored                       []any
	// Exported is what another stack that depends on the block is given of it. It defaults to the whole block.
	// It must return the same token each time, since CDKTF notes in the token that it crosses stacks.
	Exported func() *string
}

// notes is what this package keeps about a stack.
type notes struct {
	blocks  map[cdktf.TerraformElement]*Block
	inOrder []*Block
	locals  map[string]any
	// earlierPaths maps the path of a construct that has been moved to those that it may have had.
	earlierPaths map[string][]string
	// identities is keyed by the path below the stack. forgotten has the addresses that they would give to what Forget drops.
	identities map[string]Identity
	forgotten  []tf.Expr
	providers
}

func notesOf(scope constructs.IConstruct) *notes {
	s := synth.StackOf(scope)
	if s.Shared == nil {
		n := &notes{
			blocks: map[cdktf.TerraformElement]*Block{}, locals: map[string]any{}, earlierPaths: map[string][]string{},
			providers: providers{stack: s, required: map[string]bool{}, own: map[string]bool{}},
		}
		s.Shared = n
		synth.Write(scope, n.writeRequired)
	}
	return s.Shared.(*notes)
}

func (p Props) config(scope constructs.Construct) *cdktf.TerraformResourceConfig {
	notesOf(scope).require(p.Type)
	config := &cdktf.TerraformResourceConfig{TerraformResourceType: &p.Type, Provider: p.Provider}
	if dependsOn := Dependencies(scope, p.DependsOn); len(dependsOn) > 0 {
		config.DependsOn = &dependsOn
	}
	return config
}

// setAttributes keeps one order, since CDKTF lists the overrides in its output.
func setAttributes(element cdktf.TerraformElement, attributes map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if text, isText := attributes[name].(string); !isText || text != "" {
			element.AddOverride(&name, tf.Encode(attributes[name]))
		}
	}
}

// add takes an element that has just been made in scope. kind is the start of its address.
func (p Props) add(scope constructs.Construct, element cdktf.TerraformElement, kind string) *Block {
	setAttributes(element, p.Attributes)
	var nodes []constructs.Node
	if !p.Unordered {
		nodes = synth.Adopt(element, scope).Nodes
	}
	return track(scope, element, kind, nodes)
}

func track(scope constructs.IConstruct, element cdktf.TerraformElement, kind string, nodes []constructs.Node) *Block {
	b := &Block{element: element, kind: kind, nodes: nodes}
	n := notesOf(scope)
	n.blocks[element], n.inOrder = b, append(n.inOrder, b)
	synth.Write(scope, func(out *synth.Output) {
		b.writeOrder(out)
		b.writeGuards(out)
	})
	claimAddress(scope, element, b.Address)
	return b
}

// Of returns a resource's Block. One that a user's code made has its address checked and its dependencies added from
// then on, as ours do.
func Of(resource cdktf.TerraformResource) *Block {
	if known := notesOf(resource).blocks[resource]; known != nil {
		return known
	}
	return track(resource, resource, *resource.TerraformResourceType(), synth.PlaceOf(resource).Nodes)
}

// Address names the block in an expression.
func (b *Block) Address() tf.Expr { return tf.Expr(b.kind + "." + b.Name()) }

// Name returns the last part of its address.
func (b *Block) Name() string {
	if b.name == "" {
		b.name = *b.element.FriendlyUniqueId()
	}
	return b.name
}

// claimAddress is needed because CDKTF drops an id's punctuation, and then merges blocks of one address in silence.
func claimAddress(scope, element constructs.IConstruct, address func() tf.Expr) {
	synth.StackOf(scope).AddClaims(element, func(*synth.Output) []synth.Claim {
		return []synth.Claim{{
			Key:     []string{"address", string(address())},
			Problem: "both are " + string(address()) + " in Terraform, which keeps only an id's letters, digits, - and _; change one id",
		}}
	})
}

// NewResource adds a resource.
func NewResource(scope constructs.Construct, id string, props Props) cdktf.TerraformResource {
	resource := cdktf.NewTerraformResource(scope, &id, props.config(scope))
	props.add(scope, resource, props.Type)
	return resource
}

// NewStandIn takes the place of a resource after a mistake, so that the user's code reaches the synth that reports it.
func NewStandIn(scope constructs.Construct, id string) cdktf.TerraformResource {
	return NewResource(scope, id, Props{Type: "terraform_data"})
}

// NewData adds a terraform_data resource, whose attributes may be left for the synth to Write.
func NewData(scope constructs.Construct, id string, props Props) *Block {
	props.Type = "terraform_data"
	return props.add(scope, cdktf.NewTerraformResource(scope, &id, props.config(scope)), props.Type)
}

// NewDataSource adds a data source, whose attributes may be left for the synth to Write.
func NewDataSource(scope constructs.Construct, id string, props Props) *Block {
	return props.add(scope, cdktf.NewTerraformDataSource(scope, &id, props.config(scope)), "data."+props.Type)
}

// Write gives the block attributes at synth.
func (b *Block) Write(out *synth.Output, attributes map[string]any) {
	maps.Copy(out.Block(b.Address()), tf.Encode(attributes).(map[string]any))
}

// IsWritten is false of a resource that its user has moved.
func (b *Block) IsWritten(out *synth.Output) bool { return b.body(out) != nil }

// IsSingle is false of a block that may not exist: it has been moved, or has a count or a for_each.
func (b *Block) IsSingle(out *synth.Output) bool {
	body := b.body(out)
	return body != nil && body["count"] == nil && body["for_each"] == nil
}

// body returns what CDKTF itself writes of the block, with the user's overrides. It is nil if the block has been moved.
func (b *Block) body(out *synth.Output) map[string]any {
	return synth.Once(out, b, func() map[string]any {
		body := tf.Members(tf.Member(b.element.ToTerraform(), synth.Section(b.Address())...))
		return body
	})
}
