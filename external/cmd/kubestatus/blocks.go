package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubestatus/kubestatus/external/internal/blocks"
	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// newBlockCommand is for a data source of the module and the constructs. It takes any arguments, as their other versions pass some.
func newBlockCommand(name string, answer func(context.Context, *blocks.Call) (map[string]string, error)) *cobra.Command {
	return &cobra.Command{
		Use:    name,
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			values, err := readValues(cmd.Context(), cmd.InOrStdin())
			if err != nil {
				return err
			}
			call, err := parseCall(values)
			if err != nil {
				return err
			}
			result := map[string]string{}
			skips, err := call.Skip()
			if !skips {
				result, err = answer(cmd.Context(), call)
			}
			if err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), result, "")
		},
	}
}

func parseCall(values map[string]string) (*blocks.Call, error) {
	call, err := blocks.ParseCall(values)
	if errors.Is(err, blocks.ErrOtherVersion) {
		return nil, fmt.Errorf("this program (%s) is of another version than the module that runs it; upgrade kubestatus and its modules together", currentVersion())
	} else if err != nil {
		return nil, wrongQuery(err)
	}
	return call, nil
}

func peek(ctx context.Context, call *blocks.Call) (map[string]string, error) {
	j, err := newJob(ctx, call.Query, jobOptions{looksOnce: true, recipient: status.ForBlocks})
	if _, wrong := errors.AsType[queryError](err); wrong {
		return nil, err
	} else if err != nil && call.Step != "" || call.Step == blocks.LateClaim {
		return blocks.Unseen(), nil
	} else if err != nil {
		return call.PeekInVain(err)
	}
	defer j.close()
	switch call.Step {
	case blocks.Claim:
		return blocks.PeekAtName(ctx, cluster.NewRelease(j.client, j.Rules.Query)), nil
	case blocks.Origin:
		return blocks.PeekAtOrigin(ctx, j.Source), nil
	}
	return call.Peek(ctx, j.Wait, j.client)
}

func read(ctx context.Context, call *blocks.Call) (map[string]string, error) {
	j, err := newApplyJob(ctx, call, nil)
	if err != nil {
		return nil, err
	}
	defer j.close()
	return call.Check(ctx, j.Wait, j.client)
}

func newGateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "gate",
		Short: "Wait for the query in " + protocol.EnvQuery + ", for a Terraform provisioner",
		Long:  "Gate waits for the query in " + protocol.EnvQuery + ", with progress on stderr, and prints no result.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			query, step := os.Getenv(protocol.EnvQuery), cmp.Or(blocks.Step(os.Getenv(protocol.EnvStep)), blocks.Gate)
			if skips, _ := strconv.ParseBool(strings.TrimSpace(os.Getenv(protocol.EnvSkipTeardown))); skips && step == blocks.Destroy {
				return printLine(cmd.ErrOrStderr(), "Not waiting, since "+protocol.EnvSkipTeardown+" is set.")
			}
			if query == "" {
				return errors.New("gate needs a JSON query in the variable " + protocol.EnvQuery)
			}
			values, err := readValues(cmd.Context(), strings.NewReader(query))
			call := &blocks.Call{Query: values}
			if blocks.IsCall(values) {
				call, err = parseCall(values)
			}
			if err != nil {
				return err
			}
			if call.Step = step; call.Step == blocks.Paid {
				return nil
			} else if call.Step == blocks.Destroy {
				return destroy(cmd.Context(), call, newProgress(cmd.ErrOrStderr()))
			}
			return gate(cmd.Context(), call, newProgress(cmd.ErrOrStderr()))
		},
	}
}

func gate(ctx context.Context, call *blocks.Call, progress *progress) error {
	progress.alwaysEnds = true
	j, err := newApplyJob(ctx, call, progress.Note)
	if err != nil {
		return err
	}
	defer j.close()
	if j.Rules.ExposesSecret(j.Source.Kind()) {
		progress.Note("A field of a Secret stays in base64, and Terraform prints it in plans. Use secrets (in Go, SecretField) to have it decoded and hidden.")
	}
	j.show(progress)
	if call.Step == blocks.Claim || call.Step == blocks.Adopt {
		return call.ClaimName(ctx, j.Wait, cluster.NewRelease(j.client, j.Rules.Query))
	}
	_, err = call.Check(ctx, j.Wait, j.client)
	progress.finish(err == nil)
	return err
}

func destroy(ctx context.Context, call *blocks.Call, progress *progress) error {
	j, err := newJob(ctx, call.Query, jobOptions{Options: cluster.Options{OnPluginOutput: progress.Note}, recipient: status.ForBlocks})
	if _, wrong := errors.AsType[queryError](err); wrong {
		return blocks.WithWayOn(err)
	} else if err != nil {
		return blocks.PauseWithoutLogin(ctx, progress, err, protocol.DefaultTimeout)
	}
	defer j.close()
	j.show(progress)
	err = blocks.AwaitDestroy(ctx, j.Wait)
	progress.finish(err == nil)
	return err
}

// newApplyJob is for a wait during an apply, which may have just made the cluster.
func newApplyJob(ctx context.Context, call *blocks.Call, onPluginOutput func(string)) (*job, error) {
	return newJob(ctx, call.Query, jobOptions{Options: cluster.Options{MayBeStarting: true, OnPluginOutput: onPluginOutput}, recipient: status.ForBlocks})
}
