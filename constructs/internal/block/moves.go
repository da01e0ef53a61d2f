package block

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// MoveFrom has the synth move each resource in owner from where it was when owner had another id, or another path below
// the stack. It does nothing if from is blank.
func MoveFrom(owner constructs.Construct, from string) {
	if tf.HasToken(from) {
		synth.Refuse(owner, "MovedFrom", "must be known at synth, since it is a construct's id")
		return
	}
	// No id is empty, so a spare slash means nothing.
	earlier := strings.Join(strings.FieldsFunc(strings.TrimSpace(from), func(r rune) bool { return r == '/' }), "/")
	if earlier == "" {
		return
	}
	n, ownPath := notesOf(owner), pathBelowStack(owner)
	n.earlierPaths[ownPath] = []string{earlier}
	if scope := ownPath[:strings.LastIndexByte(ownPath, '/')+1]; scope != "" && !strings.Contains(from, "/") {
		// One word may be either, and Terraform follows a chain of moves from wherever the resource is.
		n.earlierPaths[ownPath] = append(n.earlierPaths[ownPath], scope+earlier)
	}
	synth.Write(owner, func(out *synth.Output) {
		if !out.IsFinal {
			return
		}
		for _, b := range n.inOrder {
			if path := pathBelowStack(b.element); strings.HasPrefix(path, ownPath+"/") && !strings.HasPrefix(b.kind, "data.") {
				addMoved(out.Config, append(n.earlierAddresses(ownPath, path, b.kind), b.Address())...)
			}
		}
	})
}

// Forget has the synth drop a resource from the state, and leave what it made. It is the one that would be at that path
// in owner, and any earlier one that MoveFrom has been told of.
func Forget(owner constructs.Construct, resourceType string, ids ...string) {
	n, ownPath := notesOf(owner), pathBelowStack(owner)
	// CDKTF does the same to an id.
	path := ownPath + "/" + strings.Join(lists.Map(ids, strings.NewReplacer("/", "--").Replace), "/")
	synth.Write(owner, func(out *synth.Output) {
		if !out.IsFinal {
			return
		}
		addresses := []tf.Expr{n.addressAt(path, resourceType)}
		for _, moved := range slices.Sorted(maps.Keys(n.earlierPaths)) {
			if strings.HasPrefix(path, moved+"/") {
				addresses = append(addresses, n.earlierAddresses(moved, path, resourceType)...)
			}
		}
		for _, address := range addresses {
			addRemoved(out.Config, address)
		}
	})
}

// ForgetIdentity is Forget for the resource that a construct with that identity would have.
func ForgetIdentity(scope constructs.Construct, resourceType string, identity Identity) {
	n := notesOf(scope)
	n.rewriteAtSynth()
	n.forgotten = append(n.forgotten, identity.addresses(resourceType, "")...)
}

func pathBelowStack(construct constructs.Construct) string {
	return strings.TrimPrefix(*construct.Node().Path(), *synth.StackOf(construct).Node().Path()+"/")
}

// earlierAddresses leaves out any that is in use, since Terraform refuses to move or forget what is still declared.
func (n *notes) earlierAddresses(ownPath, path, resourceType string) []tf.Expr {
	var addresses []tf.Expr
	for _, earlier := range n.earlierPaths[ownPath] {
		address := n.addressAt(earlier+strings.TrimPrefix(path, ownPath), resourceType)
		if earlier != ownPath && !slices.ContainsFunc(n.inOrder, func(b *Block) bool { return b.Address() == address }) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// addressAt asks the stack what it would call a resource at a path, with a stand-in for it that is in no app.
func (n *notes) addressAt(path, resourceType string) tf.Expr {
	var scope constructs.Construct = cdktf.NewTerraformStack(constructs.NewRootConstruct(nil), new("elsewhere"))
	for id := range strings.SplitSeq(path, "/") {
		scope = cdktf.NewTerraformElement(scope, &id, nil)
	}
	return tf.Exprf("%s.%s", resourceType, *n.stack.GetLogicalId(scope))
}

// addMoved moves each address to the next.
func addMoved(config map[string]any, chain ...tf.Expr) {
	for i, to := range chain[1:] {
		synth.Append(config, "moved", map[string]any{"from": string(chain[i]), "to": string(to)})
	}
}

func addRemoved(config map[string]any, address tf.Expr) {
	synth.Append(config, "removed", map[string]any{"from": string(address), "lifecycle": map[string]any{"destroy": false}})
}
