package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Completion is what Complete did to an object.
//
// kubernetes_manifest plans each unset field as the old object had it, by list index, sends that, and fails unless the
// server returns exactly the plan. There are three ways round that, in order of preference:
//
//   - Write what the server would. A field that the last manifest had is not taken from the old object.
//   - Where the server chooses the value, write a zero as a placeholder, and call the field computed. It is then left
//     to the server in each apply that adds or removes the placeholder.
//   - Call a whole list computed. It is then sent as it stands when it is edited, but a plan shows no drift in it.
type Completion struct {
	// Computed must be added to the resource's computed_fields.
	Computed []string
	// ReadsGiven says that the object now refers to a copy of itself as it was given.
	ReadsGiven bool

	given tf.Expr
	// What is in usersComputed is left as it is, except for a derived default, since a stale one survives there too.
	usersComputed []string
	isDeriving    bool
}

// Complete makes the object what the server would store. It takes the object in Terraform's JSON syntax, the
// computed_fields that it has, and an expression for a copy of it.
func (o Object) Complete(computed []string, given tf.Expr, circumstances Circumstances) *Completion {
	c := &Completion{given: given, usersComputed: lists.Map(computed, strings.NewReplacer(`["`, ".", `"]`, "").Replace)}
	root := part{c, "", o}
	if o.group() == kinds.GatewayGroup {
		root.fillByName("", gatewayDefaults)
	} else if structType, known := builtInType(o); known {
		root.completeStruct(structType)
	}
	o.derive(c, circumstances)
	return c
}

// part is an object, or an object within one.
type part struct {
	*Completion
	path    string
	members map[string]any
}

func isWithin(path, outer string) bool {
	return path == outer || strings.HasPrefix(path, outer+".") || strings.HasPrefix(path, outer+"[")
}

func (p part) pathTo(name string) string { return strings.TrimPrefix(p.path+"."+name, ".") }

// parts returns the member if it is an object, or the objects in it if it is a list.
func (p part) parts(name string) []part {
	if members, ok := p.members[name].(map[string]any); ok {
		return []part{{p.Completion, p.pathTo(name), members}}
	}
	var parts []part
	for i, item := range tf.Items(p.members[name]) {
		if members, ok := item.(map[string]any); ok {
			parts = append(parts, part{p.Completion, fmt.Sprintf("%s[%d]", p.pathTo(name), i), members})
		}
	}
	return parts
}

// at returns the objects at the end of a dotted path.
func (p part) at(path string) []part {
	name, rest, isLonger := strings.Cut(path, ".")
	if !isLonger {
		return p.parts(name)
	}
	return slices.Concat(lists.Map(p.parts(name), func(inner part) []part { return inner.at(rest) })...)
}

func (p part) isComputed(name string) bool {
	return slices.ContainsFunc(p.usersComputed, func(computed string) bool { return isWithin(p.pathTo(name), computed) })
}

// set removes the member if value is nil.
func (p part) set(name string, value any) {
	if p.isComputed(name) && !p.isDeriving {
		return
	}
	p.members[name] = value
	if value == nil {
		delete(p.members, name)
	}
}

// fill sets each member that is unset.
func (p part) fill(defaults map[string]any) {
	for name, value := range defaults {
		if p.members[name] == nil && value != nil {
			p.set(name, value)
		}
	}
}

func (p part) compute(name string) {
	if p.members[name] != nil && !p.isComputed(name) && !slices.Contains(p.Computed, p.pathTo(name)) {
		p.Computed = append(p.Computed, p.pathTo(name))
	}
}

// holdPlace gives an unset member a zero, which the server takes as unset.
func (p part) holdPlace(name string, zero any) {
	if p.members[name] == nil && !p.isComputed(name) {
		p.set(name, zero)
		p.compute(name)
	}
}
