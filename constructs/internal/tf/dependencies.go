package tf

import (
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// Dependencies returns the part of dependsOn that a block in scope can name. Terraform cannot name anything in another
// stack, so scope's whole stack is deployed after that one instead.
func Dependencies(scope constructs.Construct, dependsOn []cdktf.ITerraformDependable) []cdktf.ITerraformDependable {
	var own []cdktf.ITerraformDependable
	for _, dependency := range dependsOn {
		if IsNil(dependency) {
			Refuse(scope, "DependsOn", "holds nil")
		} else if construct, ok := dependency.(constructs.IConstruct); !ok || !followOtherStack(scope, construct) {
			own = append(own, dependency)
		}
	}
	return own
}

// followOtherStack reports whether dependency is in another stack, and if so deploys scope's after it.
func followOtherStack(scope, dependency constructs.IConstruct) bool {
	own, other := cdktf.TerraformStack_Of(scope), cdktf.TerraformStack_Of(dependency)
	if own.Node() == other.Node() {
		return false
	}
	own.AddDependency(other)
	return true
}

// declaredDependencies has the addresses that Node().AddDependency gave each construct. CDKTF itself ignores them.
type declaredDependencies map[constructs.Node][]string

// of returns what was declared on the block and on each construct around it, up to its stack.
func (d declaredDependencies) of(block *tracked) []string {
	if block.unordered {
		return nil
	}
	var all []string
	for _, scope := range *block.element.Node().Scopes() {
		node := scope.Node()
		if _, known := d[node]; !known {
			d[node] = nil
			for _, dependency := range *node.Dependencies() {
				d[node] = append(d[node], addressesIn(dependency, scope, block.element)...)
			}
		}
		all = append(all, d[node]...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// addressesIn returns what stands for a dependency in block's depends_on. It leaves out the dependent's own parts,
// which would make a cycle.
func addressesIn(dependency, dependent constructs.IConstruct, block constructs.Construct) []string {
	path := *dependency.Node().Path() + "/"
	if strings.HasPrefix(path, *dependent.Node().Path()+"/") {
		return nil
	}
	inStack := slices.ContainsFunc(*dependency.Node().Scopes(), func(scope constructs.IConstruct) bool { return *cdktf.TerraformStack_IsStack(scope) })
	if inStack && followOtherStack(block, dependency) {
		return nil
	}
	if dependable, ok := dependency.(cdktf.ITerraformDependable); ok && canBeAwaited(dependency) {
		return []string{bare(ResolveTokens(block, *dependable.Fqn()))}
	}
	var addresses []string
	for _, part := range *dependency.Node().Children() {
		addresses = append(addresses, addressesIn(part, dependent, block)...)
	}
	return addresses
}

// canBeAwaited rules out the providers, outputs and so on that have an Fqn too.
func canBeAwaited(construct constructs.IConstruct) bool {
	_, isModule := construct.(cdktf.TerraformModule)
	return isModule || !*cdktf.TerraformElement_IsTerraformElement(construct) ||
		*cdktf.TerraformResource_IsTerraformResource(construct) || *cdktf.TerraformDataSource_IsTerraformDataSource(construct)
}
