package tf

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// tracked is a resource or a data source, with what the synth adds to it.
type tracked struct {
	element cdktf.TerraformElement
	// section is "resource" or "data".
	section, blockType string
	unordered          bool
	preconditions      []any
	ignored            []any
}

// track may be called again for the same block. It leaves the block's name unread, since CDKTF then ignores
// OverrideLogicalId.
func track(element cdktf.TerraformElement, section, blockType string) *tracked {
	s, node := StackOf(element), element.Node()
	if s.byNode[node] == nil {
		block := &tracked{element: element, section: section, blockType: blockType}
		s.byNode[node], s.blocks = block, append(s.blocks, block)
		s.claimAddress(element, block.address)
	}
	return s.byNode[node]
}

func (t *tracked) address() string {
	address := t.blockType + "." + *t.element.FriendlyUniqueId()
	if t.section == "data" {
		return "data." + address
	}
	return address
}

// body returns the block with the user's overrides, or nil if it has been moved and so is not written.
func (t *tracked) body() map[string]any {
	body, _ := member(t.element.ToTerraform(), t.section, t.blockType, *t.element.FriendlyUniqueId()).(map[string]any)
	return body
}

func member(value any, path ...string) any {
	for _, name := range path {
		members, _ := value.(map[string]any)
		value = members[name]
	}
	return value
}

// additions writes the blocks' guards and late dependencies. CDKTF joins its lists to those of the blocks themselves,
// so nothing that a user sets on a block can replace them.
type additions struct {
	cdktf.TerraformElement
	stack *Stack
}

// ToTerraform implements cdktf.TerraformElement.
func (a *additions) ToTerraform() any {
	all, declared := map[string]any{}, declaredDependencies{}
	for _, block := range a.stack.blocks {
		dependsOn := declared.of(block)
		if len(dependsOn)+len(block.preconditions) == 0 {
			continue
		}
		body := block.body()
		if body == nil {
			continue
		}
		added := child(child(child(all, block.section), block.blockType), *block.element.FriendlyUniqueId())
		if len(dependsOn) > 0 {
			added["depends_on"] = append(dependsOn, a.stack.companionsOf(dependsOn)...)
		}
		if len(block.preconditions) > 0 {
			added["lifecycle"] = block.lifecycle(body)
		}
	}
	a.stack.addCompanions(all)
	return all
}

func child(parent map[string]any, name string) map[string]any {
	if parent[name] == nil {
		parent[name] = map[string]any{}
	}
	return parent[name].(map[string]any)
}
