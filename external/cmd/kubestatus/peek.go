package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/plan"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

func newPeekCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "peek",
		Short: "Look once at the query on stdin, for Terraform",
		Long: `Peek reads a query on stdin, looks once and prints {"ready": "true"} or {"ready": "false"}.
It fails only if the query is wrong in itself. The module and the constructs pass an argument that asks for more.`,
		Args: checkPlanVersion,
		RunE: func(cmd *cobra.Command, args []string) error {
			if isTerminal(cmd.InOrStdin()) {
				return cmd.Help()
			}
			values, err := readValues(cmd.Context(), cmd.InOrStdin())
			if err != nil {
				return err
			}
			peek := peekForReady
			if len(args) > 0 {
				peek = peekForPlan
			}
			result, err := peek(cmd.Context(), values)
			if err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), result, "")
		},
	}
}

func checkPlanVersion(cmd *cobra.Command, args []string) error {
	var version int
	if _, err := fmt.Sscanf(strings.Join(args, " "), plan.VersionFormat, &version); err != nil {
		return cobra.NoArgs(cmd, args)
	}
	if version > plan.Version {
		return fmt.Errorf("this is version %s, which is older than the module that runs it; upgrade kubestatus", currentVersion())
	}
	return nil
}

func peekForReady(ctx context.Context, values map[string]string) (map[string]string, error) {
	j, err := newJob(ctx, values, jobOptions{Options: cluster.Options{NoRetries: true}, looksOnce: true, recipient: status.ForDataSource})
	if err != nil {
		return nil, err
	}
	defer j.close()
	return map[string]string{protocol.ResultReady: strconv.FormatBool(j.IsReady(ctx))}, nil
}

// peekForPlan fails only for a wrong query. Any other error would also block a destroy, and a first apply that is
// about to make the cluster.
func peekForPlan(ctx context.Context, values map[string]string) (map[string]string, error) {
	if err := checkOtherAttributes(take(values, plan.KeyOtherAttributes), values); err != nil {
		return nil, err
	}
	j, err := newJob(ctx, values, jobOptions{looksOnce: true, recipient: status.ForBlocks})
	if _, wrong := errors.AsType[queryError](err); wrong {
		return nil, err
	} else if err != nil {
		return unreadableResult("The cluster cannot be read: " + strings.TrimSuffix(err.Error(), ".") + "."), nil
	}
	defer j.close()
	peeked := j.Peek(ctx)
	switch {
	case peeked.Unreadable != nil:
		return unreadableResult(peeked.Unreadable.Error()), nil
	case peeked.Failed != nil:
		result := planResult(plan.StateFailed, peeked.Failed.Error()+"\n  If this apply is what mends that, apply that part first with -target, or name it in after (in Go, After).")
		result[plan.ResultCheck] = toJSON(check{Provider: providerProcess()}, "")
		return result, nil
	case peeked.Missing != "":
		result := planResult(plan.StateMissing, peeked.Missing)
		result[plan.ResultBaseline] = j.baselineOf(peeked.Verdict).encode()
		return result, nil
	}
	result, before := planResult(plan.StateReady, ""), j.baselineOf(peeked.Verdict)
	result[plan.ResultBaseline] = before.encode()
	result[plan.ResultCheck] = toJSON(check{providerProcess(), before, j.Rules.Promise(j.Source.Kind(), peeked.Verdict.Result)}, "")
	result[plan.ResultValues] = toJSON(j.withSecretsEncoded(peeked.Verdict.Result), "")
	return result, nil
}

// withSecretsEncoded changes the result in place.
func (j *job) withSecretsEncoded(result map[string]string) map[string]string {
	for _, field := range j.Rules.Fields {
		if field.Secret && result != nil {
			result[field.Name] = plan.EncodeSecret(result[field.Name])
		}
	}
	return result
}

func planResult(state, reason string) map[string]string {
	return map[string]string{
		plan.ResultState: state, plan.ResultReason: reason, plan.ResultValues: "{}", plan.ResultBaseline: "", plan.ResultCheck: "", plan.ResultRun: rand.Text(),
	}
}

func unreadableResult(reason string) map[string]string {
	return planResult(plan.StateUnreadable, reason+"\n  If this apply is what repairs the access, apply that part first, with -target.")
}

// checkOtherAttributes refuses an attribute of the module's cluster that looks like a slip for one that is not set.
// Dropping it could select another cluster.
func checkOtherAttributes(names string, values map[string]string) error {
	var problems []error
	for name := range strings.SplitSeq(names, ",") {
		meant := plan.MeantAttribute(name, append(protocol.CredentialKeys(), "exec.args", "exec.env"))
		if name != "" && meant != "" && values[meant] == "" {
			problems = append(problems, fmt.Errorf("cluster: has no attribute %s; did you mean %s?", name, meant))
		}
	}
	if problems != nil {
		return wrongQuery(errors.Join(problems...))
	}
	return nil
}
