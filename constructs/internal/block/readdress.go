package block

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// readdress gives each identified block its address, with a chain of moves from each other one that it may have had.
//
// It edits the finished configuration, since CDKTF fixes an address when it is first used, long before all is known.
// So a user's own references and moves, which have the address of the path, go on working.
func (n *notes) readdress(config map[string]any) {
	isDeclared := func(address tf.Expr) bool { return tf.Member(config, synth.Section(address)...) != nil }
	blocks, claimants := n.identifiedBlocks(), map[tf.Expr][]identified{}
	for _, b := range blocks {
		for _, address := range b.byThing {
			if isDeclared(b.byPath) {
				claimants[address] = append(claimants[address], b)
			}
		}
	}
	renamed, moves := map[tf.Expr]tf.Expr{}, movesIn(config)
	for _, b := range blocks {
		var chain []tf.Expr
		if isDeclared(b.byPath) {
			chain = b.chainAmong(config, claimants)
		} else if len(claimants[b.byThing[0]]) == 0 && moves.from[b.byPath] != "" {
			// Its user has moved it to a resource of their own.
			chain = []tf.Expr{b.byThing[0], b.byPath}
		}
		chain = slices.Compact(slices.DeleteFunc(chain, func(address tf.Expr) bool { return address != b.byPath && isDeclared(address) }))
		if len(chain) == 0 {
			continue
		}
		moves.addChain(config, chain, b.byPath)
		if last := chain[len(chain)-1]; last != b.byPath {
			renamed[b.byPath] = last
			keepFirstName(tf.Child(config, synth.Section(b.byPath)...), b.FromPath, last)
		}
	}
	for _, forgotten := range n.forgotten {
		if !isDeclared(forgotten) && moves.from[forgotten]+moves.to[forgotten] == "" {
			addRemoved(config, forgotten)
		}
	}
	apply(config, renamed)
}

// chainAmong ends in the block's address. When a namesake appears, the one that comes first is taken to be the older,
// unless a wrong guess would replace it: what is at that address is then forgotten.
func (b identified) chainAmong(config map[string]any, claimants map[tf.Expr][]identified) []tf.Expr {
	var shared, own []tf.Expr
	for _, address := range slices.Backward(b.byThing) {
		switch all := claimants[address]; {
		case len(all) == 1:
			own = append(own, address)
		case b.byPath != all[0].byPath:
		case slices.ContainsFunc(all, func(other identified) bool { return other.Place != b.Place }):
			addRemoved(config, address)
		default:
			shared = append(shared, address)
		}
	}
	if own == nil {
		return append(shared, b.byPath)
	}
	return slices.Concat([]tf.Expr{b.byPath}, shared, own)
}

// keepFirstName also gives each address a name of its own, since Terraform may create the resource at a new address
// before it has destroyed the one at the old.
func keepFirstName(body map[string]any, attribute string, address tf.Expr) {
	name, isText := body[attribute].(string)
	if !isText || tf.Member(body, "lifecycle", "ignore_changes") == "all" {
		return
	}
	synth.Append(tf.Child(body, "lifecycle"), "ignore_changes", attribute)
	if tf.IsLiteral(name) {
		body[attribute] = fmt.Sprintf("%.56s-%.3x", name, sha256.Sum256([]byte(name+string(address))))
	}
}

// moves gives the other end of each move of a configuration, by its source and by its target.
type moves struct{ from, to map[tf.Expr]tf.Expr }

func movesIn(config map[string]any) moves {
	m := moves{map[tf.Expr]tf.Expr{}, map[tf.Expr]tf.Expr{}}
	for _, move := range tf.Items(config["moved"]) {
		from, to := tf.Exprf("%s", tf.Member(move, "from")), tf.Exprf("%s", tf.Member(move, "to"))
		m.from[from], m.to[to] = to, from
	}
	return m
}

// addChain keeps the moves in one line, since Terraform allows an address only one source. Others may lead to byPath already.
func (m moves) addChain(config map[string]any, chain []tf.Expr, byPath tf.Expr) {
	for i, to := range chain[1:] {
		// The count keeps a user's cycle for Terraform to report.
		for left := len(m.to); chain[i+1] == byPath && m.to[to] != "" && left > 0; left-- {
			to = m.to[to]
		}
		if from := chain[i]; m.from[from] == "" {
			addMoved(config, from, to)
			m.from[from], m.to[to] = to, from
		}
	}
}

// apply leaves the moves as they are, since each chain goes on from the address of the path.
func apply(config map[string]any, renamed map[tf.Expr]tf.Expr) {
	for from, to := range renamed {
		path := synth.Section(from)
		section := tf.Child(config, path[:len(path)-1]...)
		section[synth.Section(to)[len(path)-1]] = section[path[len(path)-1]]
		delete(section, path[len(path)-1])
	}
	for _, each := range tf.Items(config["import"]) {
		if to, isText := tf.Member(each, "to").(string); isText {
			tf.Members(each)["to"] = tf.RenameIn(to, true, renamed)
		}
	}
	maps.Copy(config, tf.Members(tf.Rename(config, renamed)))
}
