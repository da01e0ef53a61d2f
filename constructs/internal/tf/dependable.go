package tf

import (
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// StandsFor returns the Fqn of a construct that stands in DependsOn for a block, which it asks for at synth.
//
// In another stack's depends_on, CDKTF would write one output of this stack's state, which Terraform refuses. This
// names the whole of that state, and CDKTF still deploys this stack first.
func StandsFor(block func() cdktf.TerraformElement) *string {
	return cdktf.Lazy_StringValue(&standIn{block}, nil)
}

type standIn struct {
	block func() cdktf.TerraformElement
}

// Produce implements cdktf.IStringProducer.
func (s *standIn) Produce(context cdktf.IResolveContext) *string {
	reference, _ := context.Resolve(s.block().Fqn()).(string)
	if state, _, found := strings.Cut(reference, ".outputs."); found && strings.Contains(state, "data.terraform_remote_state.") {
		if strings.HasPrefix(state, "${") {
			state += "}"
		}
		return &state
	}
	return &reference
}

// LazyAddresses is a depends_on that is asked for at synth. final is false in CDKTF's first, preparing pass.
func LazyAddresses(produce func(final bool) []string) any {
	return cdktf.Lazy_AnyValue(&producer{func(final bool) any { return produce(final) }}, nil)
}

// Accompany makes whatever depends on the resource depend on the data source too. One Fqn cannot name both.
func Accompany(resource cdktf.TerraformResource, source cdktf.TerraformDataSource) {
	StackOf(resource).companions[string(ResourceRef(resource))] = string(DataRef(source))
}

func (s *Stack) companionsOf(addresses []string) []string {
	var companions []string
	for _, address := range addresses {
		if companion := s.companions[bare(address)]; companion != "" {
			companions = append(companions, companion)
		}
	}
	return companions
}

func bare(reference string) string {
	return strings.TrimSuffix(strings.TrimPrefix(reference, "${"), "}")
}

// addCompanions goes through every block of the stack, the user's too.
func (s *Stack) addCompanions(all map[string]any) {
	for _, construct := range *s.stack.Node().FindAll(constructs.ConstructOrder_PREORDER) {
		block, ok := construct.(interface {
			cdktf.TerraformElement
			DependsOn() *[]*string
		})
		if !ok || block.DependsOn() == nil {
			continue
		}
		var named []string
		for _, dependency := range *block.DependsOn() {
			named = append(named, ResolveTokens(block, *dependency))
		}
		path := strings.Split(bare(ResolveTokens(block, *block.Fqn())), ".")
		if path[0] != "data" && path[0] != "module" {
			path = append([]string{"resource"}, path...)
		}
		companions := slices.DeleteFunc(s.companionsOf(named), func(companion string) bool { return companion == strings.Join(path, ".") })
		if len(companions) > 0 && member(block.ToTerraform(), path...) != nil {
			added := all
			for _, name := range path {
				added = child(added, name)
			}
			earlier, _ := added["depends_on"].([]string)
			added["depends_on"] = append(earlier, companions...)
		}
	}
}
