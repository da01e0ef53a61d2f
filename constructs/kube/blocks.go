package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/external/protocol"
)

// addBlocks adds the peek, the gate and the read. Their ids are addresses in users' state.
func (s *Status) addBlocks(self constructs.Construct, cluster *Cluster, props StatusProps, manifest tf.Expr) {
	wait := tf.NewLazyLocal(self, "query", s.keys).Ref
	whole := merged(wait, cluster.credentials)
	dependsOn := dependencies(self, props.DependsOn)

	peek := tf.NewDataSource(self, "peek", tf.Block{
		Type: "external", DependsOn: dependsOn,
		Attributes: map[string]any{"program": []string{cluster.program, "peek"}, "query": whole},
	})
	awaited := merged(wait, `{timeout = ""}`)
	if manifest != "" {
		awaited += ", " + manifest
	}
	gateAttributes := map[string]any{"triggers_replace": []any{
		// Unknown at plan, which replaces the gate, and "" afterwards, which leaves the next plan empty.
		tf.Exprf(`%s.result.ready == "true" ? "" : substr(timestamp(), 0, 0)`, tf.DataRef(peek)),
		tf.Exprf("sha256(jsonencode([%s]))", awaited),
	}}
	readQuery := whole
	if !props.Wait.NoProvisioner {
		gateAttributes["provisioner"] = []any{map[string]any{"local-exec": map[string]any{
			"interpreter": []string{cluster.program},
			"command":     "gate",
			// A sensitive value here would hide the progress, and Terraform never prints the environment.
			"environment": map[string]any{protocol.EnvQuery: tf.Exprf("nonsensitive(sensitive(jsonencode(%s)))", whole)},
		}}}
		if props.Wait.Settle != 0 || props.Wait.Probe != "" {
			readQuery = merged(whole, `{settle = "", probe = "", probe_host = ""}`)
		}
	}
	s.readWaits = props.Wait.NoProvisioner
	s.gate = tf.NewResource(self, "gate", tf.Block{Type: "terraform_data", Attributes: gateAttributes})
	s.read = tf.NewDataSource(self, "read", tf.Block{
		Type: "external", DependsOn: append(dependsOn, s.gate),
		Attributes: map[string]any{"program": []string{cluster.program}, "query": readQuery},
	})
}

func merged(base, more tf.Expr) tf.Expr {
	if more == "" {
		return base
	}
	return tf.Exprf("merge(%s, %s)", base, more)
}

func dependencies(self constructs.Construct, dependsOn []cdktf.ITerraformDependable) []cdktf.ITerraformDependable {
	var blocks []cdktf.ITerraformDependable
	for _, dependency := range dependsOn {
		if tf.IsNil(dependency) {
			tf.Refuse(self, "DependsOn", "holds nil")
			continue
		}
		blocks = append(blocks, dependency)
		if own, ok := dependency.(interface{ status() *Status }); ok && own.status().readWaits {
			// Only a pending resource defers a read to the apply, and this dependency stands for a data source.
			blocks = append(blocks, own.status().gate)
		}
	}
	return blocks
}
