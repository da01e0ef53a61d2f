package kube

import (
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/external/protocol"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/plan"
)

// edits says which edits need a new wait, as modules/status/edits.tf does. Only hashes reach the state, because a
// manifest may hold secrets.
type edits struct {
	status *Status
	// asked is the query without its timeout or credentials.
	asked tf.Expr
	// userTriggers is "" and object is nil where there are none.
	userTriggers tf.Expr
	object       *managedObject
	// moves holds plan.Moves, and is "" unless the object is a balancer.
	moves tf.Expr
}

func newEdits(s *Status, query tf.Expr, triggers any, object *managedObject) edits {
	e, owner := edits{status: s, asked: merged(query, `{timeout = ""}`), object: object}, s.query.owner
	if !tf.IsNil(triggers) {
		wrapped, err := manifest.FromValue(map[string]any{"value": triggers})
		if err != nil {
			tf.Refuse(owner, "Wait.Triggers", "%v", err)
		}
		e.userTriggers = tf.NewLocal(owner, "wait-triggers", map[string]any(wrapped)).Ref
	}
	if moves := plan.KnownMoves(); object != nil && slices.Contains(moves.Kinds, object.groupKind()) {
		e.moves = tf.StackLocal(owner, "kubestatus-moves", func() any {
			return map[string]any{"spec_fields": moves.SpecFields, "annotations": moves.Annotations}
		})
	}
	return e
}

func (o *managedObject) groupKind() string {
	group, _ := kinds.SplitAPIVersion(o.object.Text("apiVersion"))
	return strings.TrimPrefix(group+"/"+o.object.Text("kind"), "/")
}

// wantsOnlyTheAddress must not be called before the synth, since each accessor adds to the query.
func (e edits) wantsOnlyTheAddress() bool {
	addressKeys := append(plan.KnownMoves().AddressKeys, protocol.KeyTimeout)
	for key := range e.status.query.values {
		if !slices.Contains(addressKeys, key) {
			return false
		}
	}
	return e.moves != ""
}

// manifestHash is in every gate of a state, so a change to its formula would replace them all. That is why it is of the
// manifest as given.
func (e edits) manifestHash() tf.Expr { return e.hashWith((*managedObject).givenManifest) }

func (e edits) hashWith(manifestOf func(*managedObject) tf.Expr) tf.Expr {
	if e.object == nil {
		return tf.Exprf("sha256(jsonencode([%s]))", e.asked)
	}
	return tf.Exprf("sha256(jsonencode([%s, %s]))", e.asked, manifestOf(e.object))
}

// movingHash stays known when a part of the manifest that it leaves out is unknown.
func (e edits) movingHash() tf.Expr {
	manifest := e.object.sentManifest()
	moving := func(parent tf.Expr, member, list string) tf.Expr {
		return tf.Exprf("{for name, value in merge({}, lookup(%s, %q, null)) : name => value if contains(%s.%s, name)}", parent, member, e.moves, list)
	}
	return tf.Exprf("sha256(jsonencode([%s, %s, %s]))", e.asked, moving(manifest, "spec", "spec_fields"), moving(manifest+".metadata", "annotations", "annotations"))
}

// triggers change with each edit that needs a new wait.
func (e edits) triggers() []any {
	triggers := []any{e.hashWith((*managedObject).sentManifest)}
	if e.wantsOnlyTheAddress() {
		triggers[0] = e.movingHash()
	}
	if e.object != nil {
		// Unknown when the object is being replaced, and null otherwise.
		triggers = append(triggers, tf.Exprf("try(%s.object.metadata.uid, null)", tf.ResourceRef(e.object.resource)))
	}
	if e.userTriggers != "" {
		triggers = append(triggers, tf.Exprf("sha256(jsonencode(%s))", e.userTriggers))
	}
	return triggers
}
