package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubestatus/kubestatus/external/internal/blocks"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/hold"
	"github.com/kubestatus/kubestatus/external/internal/job"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/wait"
	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// newBlockCommand is for a data source of the module and the constructs. It takes any arguments, as their other versions pass some.
func newBlockCommand(name string, answer func(*blocks.Call, context.Context, job.Options) (map[string]string, error)) *cobra.Command {
	return &cobra.Command{
		Use:    name,
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			call, err := readCall(cmd.Context(), cmd.InOrStdin(), false)
			if err != nil {
				return err
			}
			result := map[string]string{}
			skips, err := call.Skip()
			if !skips {
				result, err = answer(call, cmd.Context(), optionsFor(status.ForBlocks, nil))
			}
			if err != nil {
				return err
			}
			return printLine(cmd.OutOrStdout(), encode.Readable(result, ""))
		},
	}
}

// readCall takes a plain query too, if mayBePlain.
func readCall(ctx context.Context, in io.Reader, mayBePlain bool) (*blocks.Call, error) {
	values, err := readValues(ctx, in)
	if err != nil || mayBePlain && !blocks.IsCall(values) {
		return &blocks.Call{Query: values}, err
	}
	call, err := blocks.ParseCall(values)
	if errors.Is(err, blocks.ErrOtherVersion) {
		return nil, fmt.Errorf("this program (%s) is of another version than the module that runs it; upgrade kubestatus and its modules together", currentVersion())
	} else if err != nil {
		return nil, job.WrongQuery(err)
	}
	return call, nil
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
			call, err := readCall(cmd.Context(), strings.NewReader(query), true)
			if err != nil {
				return err
			}
			progress := newProgress(cmd.ErrOrStderr())
			switch call.Step = step; step {
			case blocks.Paid:
			case blocks.Destroy:
				err = call.Destroy(cmd.Context(), optionsFor(status.ForBlocks, progress))
			default:
				progress.alwaysEnds = step != blocks.Claim && step != blocks.Adopt
				_, err = call.Apply(cmd.Context(), optionsFor(status.ForBlocks, progress))
			}
			progress.Finish(err == nil)
			return err
		},
	}
}

func runDataSource(cmd *cobra.Command) error {
	values, err := readValues(cmd.Context(), cmd.InOrStdin())
	if err != nil {
		return err
	}
	j, err := job.New(cmd.Context(), values, optionsFor(status.ForDataSource, nil))
	if err != nil {
		return err
	}
	defer j.Close()
	verdict, err := j.Await(cmd.Context(), hold.Times{})
	if failure, ok := errors.AsType[*explain.Failure](err); ok {
		failure.Details = append(failure.Details, "To destroy without this value, add -refresh=false to destroy or plan -destroy. For cdktf: TF_CLI_ARGS_destroy=-refresh=false")
		return failure
	}
	return printLine(cmd.OutOrStdout(), encode.Readable(verdict.Result, ""))
}

// readValues takes a query as Terraform gives it.
func readValues(ctx context.Context, in io.Reader) (map[string]string, error) {
	var values map[string]string
	var err error
	if !wait.Finishes(ctx, func() { values, err = protocol.Decode(in) }) {
		return nil, &explain.Failure{Headline: "Interrupted before the query was read."}
	} else if err != nil {
		return nil, job.WrongQuery(err)
	}
	return values, nil
}
