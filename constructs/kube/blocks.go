package kube

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/plan"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// blocks is the Terraform blocks of one wait. They are those of modules/status/main.tf, which says why each is there,
// and one table of tests holds the two alike. Their ids are addresses in users' state.
type blocks struct {
	wait                            *Status
	peek, first, inputs, gate, read *block.Block
	// query and triggers name locals, and triggers is "" where there are none.
	query, triggers tf.Expr
	values          block.MapLocal
}

// unknownAtPlan is "" in the end, which leaves the next plan empty.
const unknownAtPlan = "substr(timestamp(), 0, 0)"

// declareBlocks gives the blocks their names and their order, the first time that it is called.
// Only the gate follows Node().AddDependency, as it does After: a peek that did would make the values unknown.
func (s *Status) declareBlocks() {
	if s.blocks != nil {
		return
	}
	dependsOn := block.Dependencies(s.owner, s.props.DependsOn)
	s.blocks = &blocks{
		wait:   s,
		query:  block.DeclareLocal(s.owner, "query"),
		peek:   block.NewDataSource(s.owner, "peek", block.Props{Type: "external", Unordered: true, DependsOn: dependsOn}),
		first:  block.NewData(s.owner, "wait-first", block.Props{Unordered: true}),
		inputs: block.NewData(s.owner, "wait-inputs", block.Props{Unordered: true}),
		gate:   block.NewData(s.owner, "gate", block.Props{DependsOn: s.props.After}),
		read:   block.NewDataSource(s.owner, "read", block.Props{Type: "external", Unordered: true, DependsOn: slices.Concat(dependsOn, s.props.After)}),
		values: block.DeclareMapLocal(s.owner, "wait-result"),
	}
	if s.triggers != nil {
		s.blocks.triggers = block.NewLocal(s.owner, "wait-triggers", s.triggers).Ref
	}
	if s.app != nil {
		s.app.declareCreated()
	}
	block.Accompany(s.owner, s.blocks.gate, s.blocks.read)
}

// write takes a nil object if something else creates it.
func (b *blocks) write(out *synth.Output, asked query, object *sentObject) {
	s := b.wait
	out.Local(b.query, tf.Encode(asked.values))
	query := merged(b.query, b.amendments(asked, object), s.cluster.credentials)
	b.peek.Write(out, map[string]any{
		"program": []any{s.cluster.program, "peek", tf.Exprf("sensitive(%q)", fmt.Sprintf(plan.VersionFormat, plan.Version))},
		"query":   query,
	})
	b.writeMarkers(out, edits{asked, merged(b.query, `{timeout = ""}`), b.triggers, object})

	if wait := s.props.Wait; wait.MoveTimeout != 0 || wait.SkipMoveHold {
		query = merged(query, tf.Exprf("{%s = %q}", protocol.KeyMoveTimeout, wait.MoveTimeout))
	}
	// A failed object of a Manifests can destroy nothing while none of its values is used, and another of the objects
	// may mend it. So that is left to the apply.
	failsThePlan := s.app == nil || len(s.uses) > 0
	b.writeGate(out, query, failsThePlan)
	b.writeRead(out, query, failsThePlan)
	if object != nil {
		b.gate.Follow(out, object.block)
		b.read.Follow(out, object.block)
	}
	if s.app != nil {
		b.gate.Follow(out, s.app.created)
	}
	b.read.Follow(out, b.first, b.gate)
	b.values.Write(out, tf.Exprf(`%s && !%s ? tomap(jsondecode(%s)) : {"" = %s.result}[%s ? %s : ""]`,
		b.finds(plan.StateReady), b.isNew(b.gate), b.peeked(plan.ResultValues), b.read.Address(), b.finds(plan.StateFailed), unknownAtPlan))
}

// amendments are sent but not hashed, since a new value or mark in a hash would change users' state. They are the
// object's overridden identity, and the patterns of secrets, which may spell out their values.
func (b *blocks) amendments(asked query, object *sentObject) tf.Expr {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(asked.values)) {
		if prefix, name, _ := strings.Cut(key, "."); asked.values[protocol.PrefixSecret+name] != "" && prefix+"." != protocol.PrefixSecret {
			members = append(members, fmt.Sprintf("%q = sensitive(%s[%[1]q])", key, b.query))
		}
	}
	if object != nil {
		for _, key := range slices.Sorted(maps.Keys(object.overridden)) {
			members = append(members, fmt.Sprintf("%s = %s", key, object.identityRef(key)))
		}
	}
	if len(members) == 0 {
		return ""
	}
	return tf.Exprf("{%s}", strings.Join(members, ", "))
}

func (b *blocks) peeked(key string) tf.Expr { return tf.Exprf("%s.result.%s", b.peek.Address(), key) }

func (b *blocks) finds(state string) tf.Expr {
	return tf.Exprf("(%s == %q)", b.peeked(plan.ResultState), state)
}

// isNew is true of a block that holds this peek's random id, and so is being made in this run.
func (b *blocks) isNew(marked *block.Block) tf.Expr {
	return tf.Exprf("(%s.input == %s)", marked.Address(), b.peeked(plan.ResultRun))
}

func (b *blocks) writeMarkers(out *synth.Output, e edits) {
	run, keepsInput := b.peeked(plan.ResultRun), map[string]any{"ignore_changes": []string{"input"}}
	unknownIfPeekWaits := tf.Exprf("substr(%s, 0, 0)", run)
	b.first.Write(out, map[string]any{"triggers_replace": unknownIfPeekWaits, "input": run, "lifecycle": keepsInput})
	b.inputs.Write(out, map[string]any{
		"triggers_replace": append([]any{unknownIfPeekWaits}, e.triggers(out)...),
		"input": map[string]any{
			"baseline":      b.peeked(plan.ResultBaseline),
			"is_edit":       "!" + b.isNew(b.first),
			"manifest_hash": tf.Exprf("%s ? %s : %s", b.isNew(b.first), e.manifestHash(), run),
		},
		"lifecycle": keepsInput,
	})
}

func (b *blocks) writeGate(out *synth.Output, query tf.Expr, failsThePlan bool) {
	s, lacksValues, isHopeless := b.wait, b.finds(plan.StateMissing), b.finds(plan.StateUnreadable)
	if !failsThePlan {
		lacksValues += " || " + b.finds(plan.StateFailed)
	}
	if s.managed == nil && len(s.props.After) == 0 {
		isHopeless = tf.Exprf("(%s || %s)", isHopeless, b.finds(plan.StateFailed))
	}
	b.gate.Write(out, map[string]any{
		"triggers_replace": []any{
			tf.Exprf(`%s || (%s && !%s) ? %s : ""`, lacksValues, b.finds(plan.StateUnreadable), b.isNew(b.first), unknownAtPlan),
			b.inputs.Address() + ".input.manifest_hash",
		},
		"input": b.peeked(plan.ResultRun),
		"lifecycle": map[string]any{
			"ignore_changes":       []string{"input"},
			"replace_triggered_by": []string{string(b.inputs.Address()) + ".id"},
			"postcondition":        b.postcondition(tf.Exprf("!%s || (%s && self.input == %s)", isHopeless, b.isNew(b.first), b.peeked(plan.ResultRun))),
		},
	})
	if !s.props.Wait.NoProvisioner {
		b.gate.Write(out, s.cluster.provisioner(merged(query, b.gateNotes())))
	}
}

// provisioner returns the attributes of a resource that waits for a query while it is created.
func (c *Cluster) provisioner(query tf.Expr) map[string]any {
	return map[string]any{"provisioner": []any{map[string]any{"local-exec": map[string]any{
		"interpreter": []string{c.program},
		"command":     "gate",
		// A sensitive value here would hide the progress, and Terraform never prints the environment.
		"environment": map[string]any{protocol.EnvQuery: tf.Exprf("nonsensitive(sensitive(jsonencode(%s)))", query)},
	}}}}
}

func (b *blocks) postcondition(holds tf.Expr) []any {
	return []any{map[string]any{"condition": holds, "error_message": b.peeked(plan.ResultReason)}}
}

// gateNotes goes by this plan alone while the value is missing, since the last edit may be long past.
func (b *blocks) gateNotes() tf.Expr {
	kept, isReady := b.inputs.Address()+".input", b.finds(plan.StateReady)
	notes := tf.Exprf(`%s = %s && %s.baseline != "" ? %s.baseline : %s`, plan.KeyBaseline, isReady, kept, kept, b.peeked(plan.ResultBaseline))
	if b.triggers != "" {
		isEdit := tf.Exprf(`%s ? lookup(%s, "is_edit", false) : %s.manifest_hash == %s`, isReady, kept, kept, b.peeked(plan.ResultRun))
		notes += tf.Exprf(`, %s = "true", %s = tostring(%s)`, plan.KeyAnyEditMoves, plan.KeyTriggersChanged, isEdit)
	}
	return "{" + notes + "}"
}

func (b *blocks) writeRead(out *synth.Output, query tf.Expr, failsThePlan bool) {
	gateIsNew, check := b.isNew(b.gate), tf.Exprf("jsonencode({%s = %s})", plan.KeyCheck, b.peeked(plan.ResultCheck))
	afterNewGate := tf.Exprf("key != %q && key != %q", protocol.KeySettle, protocol.KeyMoveTimeout)
	notes := tf.Exprf("{for key in [%q] : key => sensitive(%s) if !%s}", plan.KeyNotes, check, gateIsNew)
	if b.wait.props.Wait.NoProvisioner {
		afterNewGate, notes = "true", tf.Exprf("{%s = sensitive(%s ? jsonencode(%s) : %s)}", plan.KeyNotes, gateIsNew, b.gateNotes(), check)
	}
	b.read.Write(out, map[string]any{
		"program": []string{b.wait.cluster.program, "read"},
		"query": merged(
			tf.Exprf(`{for key, value in %s : key => value if (%s ? %s : %s != "")}`, query, gateIsNew, afterNewGate, b.peeked(plan.ResultCheck)),
			notes,
			tf.Exprf("{for reason in compact([%s]) : %q => reason}", b.peeked(plan.ResultReason), plan.KeyReason),
		),
	})
	if failsThePlan {
		// With a postcondition, the read is also put off by a change to anything further upstream.
		b.read.Write(out, map[string]any{"lifecycle": map[string]any{
			"postcondition": b.postcondition(tf.Exprf("!%s || length(self.result) > 0", b.finds(plan.StateFailed))),
		}})
	}
}

// merged leaves out each part that is "".
func merged(parts ...tf.Expr) tf.Expr {
	parts = slices.DeleteFunc(parts, func(part tf.Expr) bool { return part == "" })
	if len(parts) == 1 {
		return parts[0]
	}
	return tf.Exprf("merge(%s)", strings.Join(mapped(parts, func(part tf.Expr) string { return string(part) }), ", "))
}
