package block

import (
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Dependencies returns the part of dependsOn that a block in scope can name. Terraform cannot name anything in another
// stack, so scope's whole stack is deployed after that one instead.
func Dependencies(scope constructs.Construct, dependsOn []cdktf.ITerraformDependable) []cdktf.ITerraformDependable {
	return lists.Filter(check.NoNils(scope, "DependsOn", dependsOn), func(dependency cdktf.ITerraformDependable) bool {
		construct, isConstruct := dependency.(constructs.IConstruct)
		return !isConstruct || !followOtherStack(scope, construct)
	})
}

// followOtherStack reports whether dependency is in another stack, and if so deploys scope's after it.
func followOtherStack(scope, dependency constructs.IConstruct) bool {
	own, other := synth.StackOf(scope), cdktf.TerraformStack_Of(dependency)
	if own.Node() == other.Node() {
		return false
	}
	own.AddDependency(other)
	return true
}

// Follow puts the block after others at synth.
func (b *Block) Follow(out *synth.Output, others ...*Block) {
	for _, other := range others {
		b.follow(out, string(other.Address()))
	}
}

// follow does nothing to a block that its user has moved.
func (b *Block) follow(out *synth.Output, address string) {
	if !b.IsWritten(out) {
		return
	}
	attributes, list := out.Block(b.Address()), "depends_on"
	if b.kind == moduleKind {
		list, address = "after", "${"+address+"}"
	}
	if named := tf.Items(attributes[list]); !slices.Contains(named, any(address)) {
		synth.Append(attributes, list, address)
	}
}

// writeOrder writes what Node().AddDependency gave the block and each construct around it, which CDKTF itself ignores.
func (b *Block) writeOrder(out *synth.Output) {
	if out.IsValidating {
		return
	}
	var all []string
	for _, node := range b.nodes {
		all = append(all, synth.Once(out, node, func() (addresses []string) {
			for _, dependency := range *node.Dependencies() {
				addresses = append(addresses, addressesIn(dependency, *node.Path(), b.element)...)
			}
			return addresses
		})...)
	}
	for _, address := range slices.Sorted(slices.Values(all)) {
		b.follow(out, address)
	}
}

// addressesIn returns what stands for a dependency in block's depends_on. It leaves out the dependent's own parts,
// which would make a cycle.
func addressesIn(dependency constructs.IConstruct, dependentPath string, block constructs.Construct) []string {
	if strings.HasPrefix(*dependency.Node().Path()+"/", dependentPath+"/") {
		return nil
	}
	inStack := slices.ContainsFunc(*dependency.Node().Scopes(), func(scope constructs.IConstruct) bool { return *cdktf.TerraformStack_IsStack(scope) })
	if inStack && followOtherStack(block, dependency) {
		return nil
	}
	if dependable, ok := dependency.(cdktf.ITerraformDependable); ok && canBeAwaited(dependency) {
		return []string{addressIn(block, *dependable.Fqn())}
	}
	return slices.Concat(lists.Map(*dependency.Node().Children(), func(part constructs.IConstruct) []string {
		return addressesIn(part, dependentPath, block)
	})...)
}

func addressIn(scope constructs.Construct, fqn string) string {
	return strings.TrimSuffix(strings.TrimPrefix(tf.ResolveTokens(scope, fqn), "${"), "}")
}

// canBeAwaited rules out the providers, outputs and so on that have an Fqn too.
func canBeAwaited(construct constructs.IConstruct) bool {
	_, isModule := construct.(cdktf.TerraformModule)
	return isModule || !*cdktf.TerraformElement_IsTerraformElement(construct) ||
		*cdktf.TerraformResource_IsTerraformResource(construct) || *cdktf.TerraformDataSource_IsTerraformDataSource(construct)
}

// StandsFor returns the Fqn of a construct that stands in DependsOn for a block, which it asks for at synth.
//
// In another stack's depends_on, CDKTF would write one output of this stack's state, which Terraform refuses. This
// names the whole of that state, and CDKTF still deploys this stack first.
func StandsFor(resource func() *Block) *string {
	return tf.LazyText(func(context cdktf.IResolveContext) *string { return resource().referenceIn(context) })
}

func (b *Block) referenceIn(context cdktf.IResolveContext) *string {
	exported := b.element.Fqn
	if b.Exported != nil {
		exported = b.Exported
	}
	reference, _ := context.Resolve(exported()).(string)
	if state, _, found := strings.Cut(reference, ".outputs."); found && strings.Contains(state, "data.terraform_remote_state.") {
		if strings.HasPrefix(state, "${") {
			state += "}"
		}
		return &state
	}
	reference, _ = context.Resolve(b.element.Fqn()).(string)
	return &reference
}
