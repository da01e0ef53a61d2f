package kube

import (
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/plan"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// edits says which edits need a new wait, as modules/status/edits.tf does. Only hashes reach the state, because a
// manifest may hold secrets. A change to the formula of one would replace the gates in users' state.
type edits struct {
	query query
	// asked names the query without its timeout or credentials.
	asked tf.Expr
	// userTriggers is "" and object is nil where there are none.
	userTriggers tf.Expr
	object       *sentObject
}

// movesLocal holds plan.Moves, once for each stack.
const movesLocal tf.Expr = "local.kubestatus-moves"

func triggersOf(owner constructs.Construct, wait Wait) map[string]any {
	if check.IsNil(wait.Triggers) {
		return nil
	}
	wrapped, err := manifest.FromValue(map[string]any{"value": wait.Triggers})
	if err != nil {
		synth.Refuse(owner, "Wait.Triggers", "%v", err)
	}
	return wrapped
}

func (e edits) wantsOnlyTheAddress(moves plan.Moves) bool {
	for key := range e.query.values {
		if key != protocol.KeyTimeout && !slices.Contains(moves.AddressKeys, key) {
			return false
		}
	}
	group, _ := kinds.SplitAPIVersion(e.query.values[protocol.KeyAPIVersion])
	return slices.Contains(moves.Kinds, strings.TrimPrefix(group+"/"+e.query.values[protocol.KeyKind], "/"))
}

func (e edits) hash(parts ...tf.Expr) tf.Expr {
	text := e.asked
	for _, part := range parts {
		text += ", " + part
	}
	return tf.Exprf("sha256(jsonencode([%s]))", text)
}

// manifestHash is of the manifest before it was completed, as gates of the first format have it.
func (e edits) manifestHash() tf.Expr {
	if e.object == nil {
		return e.hash()
	}
	return e.hash(e.object.asGiven)
}

// triggers change with each edit that needs a new wait.
func (e edits) triggers(out *synth.Output) []any {
	triggers := []any{e.hash()}
	if e.object != nil {
		// The uid is unknown when the object is being replaced, and null otherwise.
		triggers = []any{e.objectHash(out), tf.Exprf("try(%s.object.metadata.uid, null)", e.object.block.Address())}
	}
	if e.userTriggers != "" {
		triggers = append(triggers, tf.Exprf("sha256(jsonencode(%s))", e.userTriggers))
	}
	return triggers
}

// objectHash stays known when a part of the manifest that it leaves out is unknown.
func (e edits) objectHash(out *synth.Output) tf.Expr {
	moves, sent := synth.Once(out, movesLocal, plan.KnownMoves), e.object.asHashed
	if !e.wantsOnlyTheAddress(moves) {
		return e.hash(sent)
	}
	out.Local(movesLocal, map[string]any{"spec_fields": moves.SpecFields, "annotations": moves.Annotations})
	moving := func(parent tf.Expr, member, list string) tf.Expr {
		return tf.Exprf("{for name, value in merge({}, lookup(%s, %q, null)) : name => value if contains(%s.%s, name)}", parent, member, movesLocal, list)
	}
	return e.hash(moving(sent, "spec", "spec_fields"), moving(sent+".metadata", "annotations", "annotations"))
}
