package block

import (
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// StandsFor returns the Fqn of a construct that stands in DependsOn for a resource, which it asks for at synth.
//
// In another stack's depends_on, CDKTF would write one output of this stack's state, which Terraform refuses. This
// names the whole of that state, and CDKTF still deploys this stack first.
func StandsFor(resource func() *Block) *string {
	return cdktf.Lazy_StringValue(&standIn{resource}, nil)
}

type standIn struct{ resource func() *Block }

// Produce implements cdktf.IStringProducer.
func (s *standIn) Produce(context cdktf.IResolveContext) *string {
	reference, _ := context.Resolve(s.resource().element.Fqn()).(string)
	if state, _, found := strings.Cut(reference, ".outputs."); found && strings.Contains(state, "data.terraform_remote_state.") {
		if strings.HasPrefix(state, "${") {
			state += "}"
		}
		return &state
	}
	return &reference
}

// Accompany makes whatever depends on a resource depend on a data source too. One Fqn cannot name both, and only a
// resource can put a dependent data source off until the apply.
func Accompany(scope constructs.Construct, resource, source *Block) {
	n := notesOf(scope)
	if len(n.companions) == 0 {
		synth.Write(scope, n.writeCompanions)
	}
	n.companions[string(resource.Address())] = string(source.Address())
}

func (n *notes) companionsOf(addresses []string) []string {
	var companions []string
	for _, address := range addresses {
		if companion := n.companions[address]; companion != "" {
			companions = append(companions, companion)
		}
	}
	return companions
}

// writeCompanions goes through every block of the stack, the user's too.
func (n *notes) writeCompanions(out *synth.Output) {
	if !out.IsFinal {
		return
	}
	for _, construct := range *n.stack.Node().FindAll(constructs.ConstructOrder_PREORDER) {
		block, ok := construct.(interface {
			cdktf.TerraformElement
			DependsOn() *[]*string
		})
		if _, isOutput := construct.(cdktf.TerraformOutput); !ok || isOutput || n.independent[block] {
			continue
		}
		var named []string
		for _, dependency := range check.OrZero(block.DependsOn()) {
			named = append(named, addressIn(block, *dependency))
		}
		if companions := n.companionsOf(named); len(companions) > 0 {
			// A resource that has been moved is not written.
			if address := tf.Expr(addressIn(block, *block.Fqn())); tf.Member(block.ToTerraform(), synth.Section(address)...) != nil {
				synth.Append(out.Block(address), "depends_on", slices.Compact(companions)...)
			}
		}
	}
}
