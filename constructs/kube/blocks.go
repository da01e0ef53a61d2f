package kube

import (
	"fmt"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/external/protocol"
	"github.com/kubestatus/kubestatus/internal/plan"
)

// blocks adds the Terraform blocks of one wait. They are those of modules/status/main.tf, which says why each is there,
// and one table of tests holds the two alike. Their ids are addresses in users' state.
//
// Only the gate follows Node().AddDependency, as it does After: a peek that did would make the values unknown.
type blocks struct {
	self    constructs.Construct
	status  *Status
	cluster *Cluster
	props   StatusProps
	edits   edits
	// query has the credentials, and peek is the peek's result.
	query, peek   tf.Expr
	first, inputs cdktf.TerraformResource
}

// unknownAtPlan is "" in the end, which leaves the next plan empty.
const unknownAtPlan = "substr(timestamp(), 0, 0)"

func (s *Status) addBlocks(self constructs.Construct, cluster *Cluster, props StatusProps, manifest *managedObject) {
	if manifest != nil {
		manifest.hasWait = true
	}
	asked := tf.NewLazyLocal(self, "query", s.keys).Ref
	b := blocks{self: self, status: s, cluster: cluster, props: props, query: merged(asked, cluster.credentials), edits: newEdits(s, asked, props.Wait.Triggers, manifest)}
	dependsOn, after := tf.Dependencies(self, props.DependsOn), withoutNils(self, "After", props.After)
	b.addPeek(dependsOn)
	b.addMarkers()
	s.gate = b.addGate(after)
	s.read = b.addRead(slices.Concat(dependsOn, after))
	tf.Accompany(s.gate, s.read)
	s.values = tf.NewMapLocal(self, "wait-result", tf.Exprf(`%s && !%s ? tomap(jsondecode(%s.values)) : {"" = %s.result}[%s ? %s : ""]`,
		b.finds(plan.StateReady), b.isNew(s.gate), b.peek, tf.DataRef(s.read), b.finds(plan.StateFailed), unknownAtPlan))
}

func (b *blocks) addPeek(dependsOn []cdktf.ITerraformDependable) {
	b.peek = tf.DataRef(tf.NewDataSource(b.self, "peek", tf.Block{Type: "external", DependsOn: dependsOn, Unordered: true, Attributes: map[string]any{
		"program": []any{b.cluster.program, "peek", tf.Exprf("sensitive(%q)", fmt.Sprintf(plan.VersionFormat, plan.Version))},
		"query":   b.query,
	}})) + ".result"
}

func (b *blocks) addMarkers() {
	peekDeferred := tf.Exprf("substr(%s.run, 0, 0)", b.peek)
	b.first = tf.NewResource(b.self, "wait-first", tf.Block{Type: "terraform_data", Unordered: true, Attributes: map[string]any{
		"triggers_replace":         peekDeferred,
		"input":                    b.peek + ".run",
		"lifecycle.ignore_changes": []string{"input"},
	}})
	b.inputs = tf.NewResource(b.self, "wait-inputs", tf.Block{Type: "terraform_data", Unordered: true, Attributes: map[string]any{
		"triggers_replace": tf.Lazy(func() any { return append([]any{peekDeferred}, b.edits.triggers()...) }),
		"input": map[string]any{
			"baseline":      b.peek + ".baseline",
			"is_edit":       "!" + b.isNew(b.first),
			"manifest_hash": tf.Lazy(func() any { return tf.Exprf("%s ? %s : %s.run", b.isNew(b.first), b.edits.manifestHash(), b.peek) }),
		},
		"lifecycle.ignore_changes": []string{"input"},
	}})
}

func (b *blocks) finds(state string) tf.Expr { return tf.Exprf("(%s.state == %q)", b.peek, state) }

// isNew is true of a block that holds this peek's random id, and so is being made in this run.
func (b *blocks) isNew(block cdktf.TerraformResource) tf.Expr {
	return tf.Exprf("(%s.input == %s.run)", tf.ResourceRef(block), b.peek)
}

func (b *blocks) addGate(after []cdktf.ITerraformDependable) cdktf.TerraformResource {
	mustWait := tf.Lazy(func() any {
		lacks := b.finds(plan.StateMissing)
		if b.status.onlyOrders {
			lacks += " || " + b.finds(plan.StateFailed)
		}
		return tf.Exprf(`%s || (%s && !%s) ? %s : ""`, lacks, b.finds(plan.StateUnreadable), b.isNew(b.first), unknownAtPlan)
	})
	isHopeless := b.finds(plan.StateUnreadable)
	if len(after) == 0 {
		isHopeless = tf.Exprf("(%s || %s)", isHopeless, b.finds(plan.StateFailed))
	}
	attributes := map[string]any{
		"triggers_replace":               []any{mustWait, tf.ResourceRef(b.inputs) + ".input.manifest_hash"},
		"input":                          b.peek + ".run",
		"lifecycle.ignore_changes":       []string{"input"},
		"lifecycle.replace_triggered_by": []string{string(tf.ResourceRef(b.inputs)) + ".id"},
		"lifecycle.postcondition":        b.postcondition(tf.Exprf("!%s || (%s && self.input == %s.run)", isHopeless, b.isNew(b.first), b.peek)),
	}
	if !b.props.Wait.NoProvisioner {
		attributes["provisioner"] = []any{map[string]any{"local-exec": map[string]any{
			"interpreter": []string{b.cluster.program},
			"command":     "gate",
			// A sensitive value here would hide the progress, and Terraform never prints the environment.
			"environment": map[string]any{protocol.EnvQuery: tf.Exprf("nonsensitive(sensitive(jsonencode(%s)))", merged(b.applyQuery(), b.gateNotes()))},
		}}}
	}
	return tf.NewResource(b.self, "gate", tf.Block{Type: "terraform_data", DependsOn: after, Attributes: attributes})
}

func (b *blocks) postcondition(holds tf.Expr) []any {
	return []any{map[string]any{"condition": holds, "error_message": b.peek + ".reason"}}
}

func (b *blocks) applyQuery() tf.Expr {
	if wait := b.props.Wait; wait.MoveTimeout != 0 || wait.SkipMoveHold {
		return merged(b.query, tf.Exprf("{%s = %q}", protocol.KeyMoveTimeout, wait.MoveTimeout))
	}
	return b.query
}

func (b *blocks) gateNotes() tf.Expr {
	frozen := tf.ResourceRef(b.inputs) + ".input"
	notes := tf.Exprf(`%s = %s ? %s.baseline : ""`, plan.KeyBaseline, b.finds(plan.StateReady), frozen)
	if b.edits.userTriggers != "" {
		notes += tf.Exprf(`, %s = "true", %s = tostring(lookup(%s, "is_edit", false))`, plan.KeyAnyEditMoves, plan.KeyTriggersChanged, frozen)
	}
	return "{" + notes + "}"
}

func (b *blocks) addRead(dependsOn []cdktf.ITerraformDependable) cdktf.TerraformDataSource {
	gateIsNew, check := b.isNew(b.status.gate), tf.Exprf("{%s = %s.check}", plan.KeyCheck, b.peek)
	keep, notes := tf.Exprf("%s ? key != %q", gateIsNew, protocol.KeySettle), tf.Exprf("{for key in [%q] : key => sensitive(jsonencode(%s)) if !%s}", plan.KeyNotes, check, gateIsNew)
	if b.props.Wait.NoProvisioner {
		keep, notes = gateIsNew+" ? true", tf.Exprf("{%s = sensitive(%s ? jsonencode(%s) : jsonencode(%s))}", plan.KeyNotes, gateIsNew, b.gateNotes(), check)
	}
	return tf.NewDataSource(b.self, "read", tf.Block{
		Type: "external", Unordered: true, DependsOn: append(dependsOn, b.first, b.status.gate),
		Attributes: map[string]any{
			"program": []string{b.cluster.program, "read"},
			"query": tf.Exprf(`merge({for key, value in %s : key => value if (%s : %s.check != "")}, %s, {for reason in compact([%[3]s.reason]) : %[5]q => reason})`,
				b.applyQuery(), keep, b.peek, notes, plan.KeyReason),
			// With a postcondition, the read is also put off by a change to anything further upstream.
			"lifecycle": tf.Lazy(func() any {
				if b.status.onlyOrders {
					return map[string]any{}
				}
				return map[string]any{"postcondition": b.postcondition(tf.Exprf("!%s || length(self.result) > 0", b.finds(plan.StateFailed)))}
			}),
		},
	})
}

func merged(base, more tf.Expr) tf.Expr {
	if more == "" {
		return base
	}
	return tf.Exprf("merge(%s, %s)", base, more)
}

func withoutNils(self constructs.Construct, prop string, dependsOn []cdktf.ITerraformDependable) []cdktf.ITerraformDependable {
	if slices.ContainsFunc(dependsOn, func(dependency cdktf.ITerraformDependable) bool { return tf.IsNil(dependency) }) {
		tf.Refuse(self, prop, "holds nil")
		return nil
	}
	return dependsOn
}
