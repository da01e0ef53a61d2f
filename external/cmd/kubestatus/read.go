package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/plan"
)

func newReadCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "read",
		Short:  "Return the values after a gate or a change, for the module and the constructs",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			values, err := readValues(cmd.Context(), cmd.InOrStdin())
			if err != nil {
				return err
			}
			result, err := read(cmd.Context(), values)
			if err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), result, "")
		},
	}
}

// check goes from a peek to the read of the same plan.
type check struct {
	Provider string `json:"provider"`
	// Before and Promise are nil unless the peek found the values.
	Before  *baseline      `json:"before,omitempty"`
	Promise status.Promise `json:"promise,omitempty"`
}

// providerProcess identifies the process of the external provider that runs this program. Terraform starts one for the
// plan and another for the apply, each with a certificate of its own unless the plugins' TLS is off.
func providerProcess() string {
	host, _ := os.Hostname()
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(cmp.Or(os.Getenv("PLUGIN_CLIENT_CERT"), fmt.Sprint(host, os.Getppid())))))
}

// read looks at the cluster only during an apply: after a new gate, or as the check after a change. In a plan, the peek
// has said all there is.
func read(ctx context.Context, values map[string]string) (map[string]string, error) {
	var notes map[string]string
	if err := takeJSON(values, plan.KeyNotes, &notes); err != nil {
		return nil, err
	}
	maps.Copy(values, notes)
	var c check
	if err := takeJSON(values, plan.KeyCheck, &c); err != nil {
		return nil, err
	}
	switch reason := take(values, plan.KeyReason); {
	case c.Provider == providerProcess(), len(values) == 0 && reason == "":
		return map[string]string{}, nil
	case len(values) == 0:
		return nil, &explain.Failure{Headline: reason, Details: []string{"Only an apply waits, and not with -refresh-only."}}
	}
	j, err := newApplyJob(ctx, values, nil)
	if err != nil {
		return nil, err
	}
	defer j.close()
	if c.Before != nil {
		// The check is about this apply's change alone, or each harmless one would hold for the one before it.
		c.Before.Edited = time.Time{}
		j.holdForMove(edit{before: c.Before})
	}
	result, err := j.Until(ctx)
	if err != nil {
		return nil, err
	}
	if changes := c.Promise.BrokenBy(j.Rules.Promise(j.Source.Kind(), result)); changes != nil {
		return nil, &explain.Failure{
			Headline: explain.Subject(j.Rules.Query, j.Source.Kind(), status.Verdict{}) + " no longer has the values that were in the plan.",
			Details: append(changes,
				"The apply stopped before it used them. Apply again to pass the new values on.",
				"To do that in one apply next time, put what you changed in triggers (in Go, Wait.Triggers)."),
		}
	}
	return j.withSecretsEncoded(result), nil
}
