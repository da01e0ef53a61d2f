// Command kubestatus waits for a value that a Kubernetes controller writes, and prints it.
//
// With no arguments it speaks the protocol of Terraform's external data source. See "kubestatus --help".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"golang.org/x/term"
	"k8s.io/klog/v2"

	"github.com/kubestatus/kubestatus/external/internal/blocks"
	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/job"
	"github.com/kubestatus/kubestatus/external/internal/status"
)

// Exit statuses.
const (
	exitHeld       = 0
	exitFailed     = 1
	exitWrongQuery = 2
)

// version is set by the linker in a release archive.
var version string

func main() {
	klog.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := newRootCommand().ExecuteContext(ctx)
	stop()
	if _, failed := errors.AsType[*explain.Failure](err); failed {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitFailed)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "kubestatus:", err)
		os.Exit(exitWrongQuery)
	}
	os.Exit(exitHeld)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "kubestatus",
		Short: "Wait for a value that a Kubernetes controller writes",
		Long: `kubestatus waits for a value that a Kubernetes controller writes, such as a load balancer's address.

With no command it is the program of a Terraform "external" data source: it reads a JSON query on
stdin and prints a JSON result. It exits with 0 when the wait held, 1 when it failed or timed out,
and 2 when the query is wrong in itself.`,
		Example: `  kubestatus wait svc/web -n prod -o ip
  echo '{"kind": "Service", "name": "web", "config_path": "~/.kube/config"}' | kubestatus`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(cmd.InOrStdin()) {
				return cmd.Help()
			}
			return runDataSource(cmd)
		},
	}
	// Setting any of cobra's templates would stop the linker from dropping unused methods, which costs megabytes.
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(newWaitCommand(), newGateCommand(), newBlockCommand("peek", (*blocks.Call).Peek), newBlockCommand("read", (*blocks.Call).Apply), &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return printLine(cmd.OutOrStdout(), "kubestatus "+currentVersion())
		},
	})
	return root
}

func optionsFor(recipient status.Recipient, progress job.Progress) job.Options {
	return job.Options{Options: cluster.Options{UserAgent: "kubestatus/" + currentVersion()}, Recipient: recipient, Progress: progress}
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func printLine(out io.Writer, line string) error {
	if _, err := fmt.Fprintln(out, line); err != nil {
		return &explain.Failure{Headline: "The result cannot be written: " + err.Error()}
	}
	return nil
}
