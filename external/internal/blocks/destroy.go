package blocks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/job"
	"github.com/kubestatus/kubestatus/external/internal/wait"
	"github.com/kubestatus/kubestatus/internal/pause"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Destroy waits until nothing is left. It goes on if the server is gone, and pauses if it cannot log in. It needs a Progress.
func (c *Call) Destroy(ctx context.Context, options job.Options) error {
	j, err := job.New(ctx, c.Query, options)
	if err == nil {
		defer j.Close()
		_, err = j.Await(ctx, nil)
	} else if !errors.Is(err, job.ErrWrongQuery) {
		return pauseWithoutLogin(ctx, options.Progress, err, protocol.DefaultTimeout)
	}
	switch failure, _ := errors.AsType[*explain.Failure](err); {
	case err == nil:
		return nil
	case failure == nil || failure.Fault == nil || ctx.Err() != nil:
	case failure.Fault.IsUnanswered:
		j.Progress.Note(failure.Headline + " The cluster is taken to be gone.")
		return nil
	case failure.Fault.IsLogin:
		return pauseWithoutLogin(ctx, j.Progress, err, j.Timeout)
	}
	// The way on must need no apply.
	return fmt.Errorf("%w\n  To go on regardless, and perhaps leave a load balancer behind, destroy with %s=1 in the environment", err, protocol.EnvSkipTeardown)
}

// pauseWithoutLogin gives a cloud the time that it usually takes, since the state keeps no token and Terraform's own login may still serve.
func pauseWithoutLogin(ctx context.Context, progress wait.Progress, cause error, timeout time.Duration) error {
	length := min(time.Minute, timeout)
	progress.Note(fmt.Sprintf("%v\nA destroy has no token from the state. Set KUBE_TOKEN for it, or give the cluster an exec login or a kubeconfig.\n"+
		"Pausing for %s, in place of watching the load balancers go.", cause, length))
	if !pause.For(ctx, length) {
		return &explain.Failure{Headline: "The pause was interrupted."}
	}
	return nil
}
