// Package job makes a wait out of a query.
package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/credentials"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/hold"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/verify"
	"github.com/kubestatus/kubestatus/external/internal/wait"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Job is a wait that has passed every check that needs no request.
type Job struct {
	wait.Wait
	Client *cluster.Client
	access credentials.Access
}

// Progress shows a wait from its start.
type Progress interface {
	wait.Progress
	// Begin takes the word for a wait that has held.
	Begin(access credentials.Access, ending string)
}

// Options is what differs between the commands.
type Options struct {
	cluster.Options
	// Kubectl finds the cluster for the command line. Without it, the query's credentials do, as in the kubernetes provider.
	Kubectl   func() (credentials.Access, error)
	Recipient status.Recipient
	// Progress may be nil.
	Progress Progress
	// LooksOnce is for a peek, which has no use for the timeout or settle.
	LooksOnce bool
}

// New checks the query and finds its cluster. Close the job when done.
func New(ctx context.Context, values map[string]string, options Options) (*Job, error) {
	query, err := protocol.Parse(values)
	if err != nil {
		return nil, WrongQuery(err)
	}
	j := &Job{}
	if options.Progress != nil {
		j.Progress, options.OnPluginOutput = options.Progress, options.Progress.Note
	}
	if !options.LooksOnce {
		if j.Timeout, err = timeoutOf(query); err != nil {
			return nil, WrongQuery(err)
		}
	}
	// A kubeconfig, or a file that it names, may be a pipe that never ends.
	connectCtx, cancel := context.WithTimeout(ctx, max(j.Timeout, wait.FirstLookLimit))
	defer cancel()
	var connectErr error
	if !wait.Finishes(connectCtx, func() { connectErr = j.connect(query, options) }) {
		return nil, &explain.Failure{Headline: "The kubeconfig, or a file that it names, was still being read when the wait ended. It may be a pipe that nothing writes to."}
	} else if connectErr != nil {
		return nil, connectErr
	}
	if options.Kubectl != nil && !query.Teardown && strings.TrimSpace(values[protocol.KeyNamespace]) == "" {
		// The query was checked before the kubeconfig was read, so that its own mistakes come first.
		values[protocol.KeyNamespace] = j.access.Namespace
		if query, err = protocol.Parse(values); err != nil {
			return nil, WrongQuery(err)
		}
	}
	j.Source, j.Rules, j.Checks = cluster.NewTarget(j.Client, query), status.Compile(query), verify.ChecksOf(query)
	j.Rules.Recipient = options.Recipient
	ending := "Ready"
	if j.Rules.IsForDestroy() {
		j.Source, ending = cluster.NewLeftovers(j.Client, query), "Done"
	} else if j.Rules.IsForRelease() {
		j.Source = cluster.NewRelease(j.Client, query)
	}
	if options.Progress != nil {
		options.Progress.Begin(j.access, ending)
	}
	return j, nil
}

// Await waits, and holds by that evidence of edits, which may be nil. A release has its own.
func (j *Job) Await(ctx context.Context, evidence hold.Evidence) (status.Verdict, error) {
	if j.Rules.IsForRelease() {
		evidence = hold.Revisions{}
	}
	j.Checks.Hold = hold.Hold{Source: j.Source.(hold.Source), Rules: j.Rules, Evidence: evidence, Started: time.Now(), Timeout: j.Timeout}
	return j.Until(ctx)
}

func timeoutOf(query *protocol.Query) (timeout time.Duration, err error) {
	timeout, source := query.Timeout, protocol.KeyTimeout
	if override := os.Getenv(protocol.EnvTimeout); strings.TrimSpace(override) != "" {
		source = protocol.EnvTimeout
		if timeout, err = protocol.ParseDuration(override); err != nil {
			return 0, &protocol.Error{Key: source, Problem: err.Error()}
		}
	}
	if query.Settle > timeout {
		return 0, &protocol.Error{Key: protocol.KeySettle, Problem: fmt.Sprintf("%s is longer than %s, which is %s, so the wait could never hold", query.Settle, source, timeout)}
	}
	return timeout, nil
}

func (j *Job) connect(query *protocol.Query, options Options) (err error) {
	if options.Kubectl != nil {
		j.access, err = options.Kubectl()
	} else {
		j.access, err = credentials.AsProvider(query.Credentials)
	}
	if err == nil {
		j.Client, err = cluster.Connect(j.access, options.Options)
	}
	return err
}

// Close ends a credential plugin that is still running. It finds it through Linux's /proc, as client-go keeps no handle on
// it. Elsewhere one that hangs is left to end by itself. Its own children are spared: one may be the user's browser.
func (j *Job) Close() {
	if !j.Client.UsesPlugin() {
		return
	}
	threads, _ := filepath.Glob("/proc/self/task/*/children")
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for word := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(word)
			if process, err := os.FindProcess(pid); err == nil && pid > 0 {
				_ = process.Kill()
			}
		}
	}
}

// ErrWrongQuery is a mistake in the query itself, which no state of the cluster or of this machine would mend.
var ErrWrongQuery = errors.New("the query is wrong")

// WrongQuery marks problems as such.
func WrongQuery(problems error) error {
	return fmt.Errorf("%w:\n  %s", ErrWrongQuery, strings.ReplaceAll(problems.Error(), "\n", "\n  "))
}
