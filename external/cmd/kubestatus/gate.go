package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/plan"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

func newGateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "gate",
		Short: "Wait for the query in " + protocol.EnvQuery + ", for a Terraform provisioner",
		Long:  "Gate waits for the query in " + protocol.EnvQuery + ", with progress on stderr, and prints no result.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			query := os.Getenv(protocol.EnvQuery)
			if query == "" {
				return errors.New("gate needs a JSON query in the variable " + protocol.EnvQuery)
			}
			values, err := readValues(cmd.Context(), strings.NewReader(query))
			if err != nil {
				return err
			}
			progress := newProgress(cmd.ErrOrStderr())
			progress.alwaysEnds = true
			j, err := newApplyJob(cmd.Context(), values, progress.Note)
			if err != nil {
				return err
			}
			defer j.close()
			if j.Rules.ExposesSecret(j.Source.Kind()) {
				progress.Note("A field of a Secret stays in base64, and Terraform prints it in plans. Use secrets (in Go, SecretField) to have it decoded and hidden.")
			}
			_, err = j.waitWith(cmd.Context(), progress)
			return err
		},
	}
}

// newApplyJob is for a wait during an apply, which may have just made the cluster or edited the object.
func newApplyJob(ctx context.Context, values map[string]string, onPluginOutput func(string)) (*job, error) {
	e, err := takeEdit(values)
	if err == nil {
		err = checkOtherAttributes(take(values, plan.KeyOtherAttributes), values)
	}
	if err != nil {
		return nil, err
	}
	j, err := newJob(ctx, values, jobOptions{Options: cluster.Options{MayBeStarting: true, OnPluginOutput: onPluginOutput}, recipient: status.ForBlocks})
	if err == nil {
		j.holdForMove(e)
	}
	return j, err
}
