package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubestatus/kubestatus/external/internal/credentials"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/hold"
	"github.com/kubestatus/kubestatus/external/internal/job"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
)

const waitExamples = `  # A load balancer's IP
  kubestatus wait svc/web -n prod -o ip

  # An Ingress's host name, once it resolves
  kubestatus wait ingress web --resolve -o hostname

  # The Service that a Gateway's controller made, as JSON
  kubestatus wait svc -l gateway.networking.k8s.io/gateway-name=web

  # A custom resource's field, once it is Ready
  kubestatus wait certificate/web --for=condition=Ready -o jsonpath='{.status.notAfter}'

  # A rollout or a Job, failing as soon as it does
  kubestatus wait deploy/web --ready --timeout 5m

  # Everything in a Helm release
  kubestatus wait --release traefik -n edge --except Job

  # The public IP of each of at least three Nodes
  kubestatus wait nodes -l pool=web --min-count 3 --scope public -o cidrs

  # The end of a Service and its load balancer
  kubestatus wait svc/web --for=delete

  # The end of a release, and of every load balancer in the cluster
  kubestatus wait --release traefik -n edge --absent
  kubestatus wait --teardown`

func newWaitCommand() *cobra.Command {
	flags := &waitFlags{}
	cmd := &cobra.Command{
		Use:   "wait (KIND/NAME | KIND NAME | KIND -l SELECTOR | KIND --all | --release NAME | --teardown)",
		Short: "Wait for an object's address, field or condition, and print it",
		Long: `Wait until an object has what the flags ask for, then print the result as JSON, or the one key that -o names.
A Service, Ingress or Gateway with nothing else asked is awaited for any address. Credentials are found as kubectl finds them.`,
		Example:           waitExamples,
		ValidArgsFunction: completeKind,
		RunE:              func(cmd *cobra.Command, args []string) error { return runWait(cmd, args, flags) },
	}
	flags.register(cmd)
	return cmd
}

func runWait(cmd *cobra.Command, args []string, flags *waitFlags) error {
	values, key, err := flags.query(cmd, args)
	if err != nil {
		return err
	}
	stderr := cmd.ErrOrStderr()
	if flags.quiet {
		stderr = io.Discard
	}
	progress := newProgress(stderr)
	options := optionsFor(status.ForShell, progress)
	options.Kubectl = func() (credentials.Access, error) { return credentials.AsKubectl(flags.kubeconfig, &flags.overrides) }
	j, err := job.New(cmd.Context(), values, options)
	if err != nil {
		return err
	}
	defer j.Close()
	verdict, err := j.Await(cmd.Context(), hold.Times{})
	progress.Finish(err == nil)
	result := verdict.Result
	switch {
	case err != nil:
		return err
	case j.Rules.Absent:
		return nil
	case key == "":
		return printLine(cmd.OutOrStdout(), encode.Readable(result, "  "))
	case result[key] == "":
		return &explain.Failure{Headline: fmt.Sprintf("%s has no %s.", explain.Subject(j.Rules.Query, j.Source.Kind(), status.Verdict{}), key)}
	}
	return printLine(cmd.OutOrStdout(), result[key])
}

func completeKind(_ *cobra.Command, args []string, _ string) (plurals []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		plurals = lists.Map(kinds.BuiltIn(), func(kind kinds.Kind) string { return kind.Plural })
	}
	return plurals, cobra.ShellCompDirectiveNoFileComp
}

// bindKubectlFlags adds kubectl's own connection flags.
func bindKubectlFlags(cmd *cobra.Command, flags *waitFlags) {
	cmd.Flags().StringVar(&flags.kubeconfig, "kubeconfig", "", "Path to the kubeconfig file to use")
	cmd.Flags().String("request-timeout", "", "Taken for kubectl's sake; a request that stays silent for 10s is always tried again")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	// The namespace is a query key, and a request timeout would cut watches.
	names.ContextOverrideFlags.Namespace.LongName, names.Timeout.LongName = "", ""
	names.ClusterOverrideFlags.DisableCompression.LongName = ""
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(&flags.overrides, cmd.Flags(), names)
	_ = cmd.RegisterFlagCompletionFunc("context", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return credentials.KubectlContexts(flags.kubeconfig), cobra.ShellCompDirectiveNoFileComp
	})
}
