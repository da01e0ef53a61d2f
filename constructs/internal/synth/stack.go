// Package synth runs one step for each stack at synth, which checks what our constructs have recorded and writes it.
//
// Each call into CDKTF is a round trip to Node.js, so what cannot change is asked for once and kept.
package synth

import (
	"slices"
	"sync"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/internal/lists"
)

// Stack is what our constructs have recorded in one cdktf.TerraformStack.
type Stack struct {
	cdktf.TerraformStack
	// app holds all the stacks of the app, so that one run reports the mistakes of them all.
	app       *[]*Stack
	writers   []func(*Output)
	claimants []claimant
	files     map[string]func(path string) error
	// mistakes were recorded while the app was being built, and found come from the last step.
	mistakes, found []string
	inStep          bool

	// Shared is for package block's own notes on the stack.
	Shared any
}

// Place is where a construct is.
type Place struct {
	Stack *Stack
	// Nodes has the construct's node last, after those of its scopes.
	Nodes []constructs.Node
}

// jsii always returns the same Go value for one node, but not for one construct.
var places, stacks, apps sync.Map

// Attach makes self a construct. It must embed constructs.Construct directly and have a method of its own, such as
// ToString. Otherwise jsii calls back into Go each time that CDKTF uses its node.
func Attach(self, scope constructs.Construct, id string) {
	constructs.NewConstruct_Override(self, scope, &id)
	Adopt(self, scope)
}

// Adopt notes that a new construct is in scope, which saves asking for its place.
func Adopt(construct, scope constructs.IConstruct) Place {
	outer := PlaceOf(scope)
	place := Place{outer.Stack, append(slices.Clip(outer.Nodes), construct.Node())}
	places.Store(construct, place)
	return place
}

// PlaceOf returns the place of a construct that is in a stack.
func PlaceOf(construct constructs.IConstruct) Place {
	if known, ok := places.Load(construct); ok {
		return known.(Place)
	}
	place := Place{Nodes: lists.Map(*construct.Node().Scopes(), constructs.IConstruct.Node)}
	stack := cdktf.TerraformStack_Of(construct)
	known, seen := stacks.LoadOrStore(stack.Node(), &Stack{TerraformStack: stack})
	if place.Stack = known.(*Stack); !seen {
		app, _ := apps.LoadOrStore(place.Nodes[0], new([]*Stack))
		place.Stack.join(app.(*[]*Stack))
	}
	places.Store(construct, place)
	return place
}

// StackOf returns the stack that a construct is in.
func StackOf(construct constructs.IConstruct) *Stack { return PlaceOf(construct).Stack }

// PathOf returns a construct's path.
func PathOf(construct constructs.IConstruct) string {
	nodes := PlaceOf(construct).Nodes
	return *nodes[len(nodes)-1].Path()
}

func (s *Stack) join(app *[]*Stack) {
	s.app, *app = app, append(*app, s)
	s.Node().AddValidation(&validation{s})
	cdktf.NewTerraformElement_Override(&element{stack: s}, s.TerraformStack, new("kubestatus-additions"), nil)
}
