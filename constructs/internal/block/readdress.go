package block

import (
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
	blocks, namesakes := n.identifiedBlocks(), map[tf.Expr][]identified{}
	for _, b := range blocks {
		if isDeclared(b.byPath) {
			namesakes[b.short] = append(namesakes[b.short], b)
		}
	}
	renamed := map[tf.Expr]tf.Expr{}
	for _, b := range blocks {
		var chain []tf.Expr
		if isDeclared(b.byPath) {
			chain = b.chainAmong(namesakes[b.short])
		} else if len(namesakes[b.short]) == 0 && hasMove(config, "from", b.byPath) {
			// Its user has moved it to a resource of their own.
			chain = []tf.Expr{b.short, b.byPath}
		}
		chain = slices.Compact(slices.DeleteFunc(chain, func(address tf.Expr) bool { return address == "" || address != b.byPath && isDeclared(address) }))
		if len(chain) == 0 {
			continue
		}
		addChain(config, chain, b.byPath)
		if last := chain[len(chain)-1]; last != b.byPath {
			renamed[b.byPath] = last
			if body := tf.Child(config, synth.Section(b.byPath)...); body[b.FromPath] != nil && tf.Member(body, "lifecycle", "ignore_changes") != "all" {
				synth.Append(tf.Child(body, "lifecycle"), "ignore_changes", b.FromPath)
			}
		}
	}
	for _, b := range blocks {
		if all := namesakes[b.short]; len(all) > 1 && b.byPath == all[0].byPath && !b.sharesPlace(all) {
			addRemoved(config, b.short)
		}
	}
	for _, forgotten := range n.forgotten {
		if !isDeclared(forgotten) && !hasMove(config, "from", forgotten) && !hasMove(config, "to", forgotten) {
			addRemoved(config, forgotten)
		}
	}
	apply(config, renamed)
}

// chainAmong ends in the block's address. When a namesake appears, the one that comes first is taken to be the older.
func (b identified) chainAmong(namesakes []identified) []tf.Expr {
	if len(namesakes) == 1 {
		return []tf.Expr{b.byPath, b.long, b.short}
	}
	var earlier tf.Expr
	if b.byPath == namesakes[0].byPath && b.sharesPlace(namesakes) {
		earlier = b.short
	}
	if b.long == "" || slices.ContainsFunc(namesakes, func(other identified) bool { return other.byPath != b.byPath && other.long == b.long }) {
		return []tf.Expr{earlier, b.byPath}
	}
	return []tf.Expr{b.byPath, earlier, b.long}
}

func (b identified) sharesPlace(namesakes []identified) bool {
	return !slices.ContainsFunc(namesakes, func(other identified) bool { return other.Place != b.Place })
}

func listOf(config map[string]any, name string) []any {
	list, _ := config[name].([]any)
	return list
}

func hasMove(config map[string]any, end string, address tf.Expr) bool {
	return slices.ContainsFunc(listOf(config, "moved"), func(move any) bool { return tf.Member(move, end) == string(address) })
}

// addChain keeps the moves in one line, since Terraform allows an address only one source. Others may lead to byPath already.
func addChain(config map[string]any, chain []tf.Expr, byPath tf.Expr) {
	for i, to := range chain[1:] {
		if to == byPath {
			to = startOfMoves(config, to)
		}
		if from := chain[i]; !hasMove(config, "from", from) {
			synth.Append(config, "moved", map[string]any{"from": string(from), "to": string(to)})
		}
	}
}

func startOfMoves(config map[string]any, address tf.Expr) tf.Expr {
	moves := listOf(config, "moved")
	for range moves {
		if i := slices.IndexFunc(moves, func(move any) bool { return tf.Member(move, "to") == string(address) }); i >= 0 {
			from, _ := tf.Member(moves[i], "from").(string)
			address = tf.Expr(from)
		}
	}
	return address
}

func addRemoved(config map[string]any, address tf.Expr) {
	synth.Append(config, "removed", map[string]any{"from": string(address), "lifecycle": map[string]any{"destroy": false}})
}

// apply leaves the moves as they are, since each chain goes on from the address of the path.
func apply(config map[string]any, renamed map[tf.Expr]tf.Expr) {
	for from, to := range renamed {
		path := synth.Section(from)
		section := tf.Child(config, path[:len(path)-1]...)
		section[synth.Section(to)[len(path)-1]] = section[path[len(path)-1]]
		delete(section, path[len(path)-1])
	}
	for _, each := range listOf(config, "import") {
		if to, isText := tf.Member(each, "to").(string); isText {
			tf.Members(each)["to"] = tf.RenameExpression(to, renamed)
		}
	}
	maps.Copy(config, tf.Members(tf.Rename(config, renamed)))
}
