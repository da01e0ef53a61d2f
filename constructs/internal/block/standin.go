package block

import (
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// StandsFor returns the Fqn of a construct that stands in DependsOn for a block, which it asks for at synth.
//
// In another stack's depends_on, CDKTF would write one output of this stack's state, which Terraform refuses. This
// names the whole of that state, and CDKTF still deploys this stack first.
func StandsFor(resource func() *Block) *string {
	return cdktf.Lazy_StringValue(&standIn{resource}, nil)
}

type standIn struct{ resource func() *Block }

// Produce implements cdktf.IStringProducer.
func (s *standIn) Produce(context cdktf.IResolveContext) *string {
	b := s.resource()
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
