package block

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Identity says what a construct stands for outside Terraform. Its blocks get their addresses from that, so that a new
// id or a new parent changes nothing. Addresses are in users' state, so no part may ever be spelled another way.
type Identity struct {
	// Parts are Spellings. If one holds a token, or there are none, the addresses come from the construct's path.
	Parts []string
	// Apart tells apart constructs with the same Parts: each takes the first of these that is its alone, and has no
	// token. One that has none keeps the addresses of its path.
	Apart []string
	// Place is what would replace a resource if it were taken for another with the same Parts.
	Place string
	// FromPath names an attribute whose value comes from the path, and so must keep its first value.
	FromPath string
}

// Identify has the synth ask for owner's identity, when the user's overrides are known. It holds for each block in owner,
// but for those in a construct that has an identity of its own.
func Identify(owner constructs.Construct, identity func(*synth.Output) Identity) {
	n, path := notesOf(owner), pathBelowStack(owner)
	n.rewriteAtSynth()
	synth.Write(owner, func(out *synth.Output) {
		if out.IsFinal {
			n.identities[path] = identity(out)
		}
	})
}

func (n *notes) rewriteAtSynth() {
	if n.identities == nil {
		n.identities = map[string]Identity{}
		n.stack.Rewrite(n.readdress)
	}
}

var notInName = regexp.MustCompile(`[^a-zA-Z0-9-]`)

// nameOf adds a hash if it has to drop a character, so that other parts never give the same name.
func nameOf(parts ...string) string {
	words := lists.Map(parts, func(part string) string { return notInName.ReplaceAllString(part, "-") })
	if !slices.Equal(words, parts) {
		words = append(words, fmt.Sprintf("%.3x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))))
	}
	return strings.Join(words, "_")
}

// addresses returns those that a block at a path below the identified construct may have, the plainest first.
func (i Identity) addresses(kind, below string) []tf.Expr {
	if len(i.Parts) == 0 || strings.Contains(strings.Join(i.Parts, " "), "${") {
		return nil
	}
	parts := slices.DeleteFunc(slices.Concat(i.Parts, strings.Split(below, "/")), func(part string) bool { return part == "" || part == synth.MainID })
	all := []tf.Expr{tf.Exprf("%s.%s", kind, nameOf(parts...))}
	for _, apart := range i.Apart {
		address := tf.Exprf("%s_in_%s", all[0], nameOf(apart))
		if strings.TrimSpace(apart) != "" && !strings.Contains(apart, "${") && !slices.Contains(all, address) {
			all = append(all, address)
		}
	}
	return all
}

// identified is a block with the addresses that it may have.
type identified struct {
	Identity
	byPath  tf.Expr
	byThing []tf.Expr
}

// identifiedBlocks are in the order of their making. Data sources are left out, since the state keeps nothing of them.
func (n *notes) identifiedBlocks() (all []identified) {
	for _, b := range n.inOrder {
		if strings.HasPrefix(b.kind, "data.") {
			continue
		}
		ids := strings.Split(pathBelowStack(b.element), "/")
		for depth := len(ids) - 1; depth > 0; depth-- {
			if identity, has := n.identities[strings.Join(ids[:depth], "/")]; has {
				if byThing := identity.addresses(b.kind, strings.Join(ids[depth:], "/")); byThing != nil {
					all = append(all, identified{identity, b.Address(), byThing})
				}
				break
			}
		}
	}
	return all
}
