package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/hold"
	"github.com/kubestatus/kubestatus/external/internal/job"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/wait"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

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
	return printLine(cmd.OutOrStdout(), toJSON(verdict.Result, ""))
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

// toJSON takes only values that always encode.
func toJSON(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}
