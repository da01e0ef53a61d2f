package blocks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/wait"
	"github.com/kubestatus/kubestatus/internal/pause"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// AwaitDestroy waits until nothing is left. It goes on if the server is gone, and pauses if it cannot log in.
func AwaitDestroy(ctx context.Context, w wait.Wait) error {
	_, err := w.Until(ctx)
	failure, _ := errors.AsType[*explain.Failure](err)
	switch {
	case failure == nil || failure.Fault == nil || ctx.Err() != nil:
	case failure.Fault.IsUnanswered:
		w.Progress.Note(failure.Headline + " The cluster is taken to be gone.")
		return nil
	case failure.Fault.IsLogin:
		return PauseWithoutLogin(ctx, w.Progress, err, w.Timeout)
	}
	return WithWayOn(err)
}

// PauseWithoutLogin gives a cloud the time that it usually takes, since the state keeps no token and Terraform's own login may still serve.
func PauseWithoutLogin(ctx context.Context, progress wait.Progress, cause error, timeout time.Duration) error {
	length := min(time.Minute, timeout)
	progress.Note(fmt.Sprintf("%v\nA destroy has no token from the state. Set KUBE_TOKEN for it, or give the cluster an exec login or a kubeconfig.\n"+
		"Pausing for %s, in place of watching the load balancers go.", cause, length))
	if !pause.For(ctx, length) {
		return &explain.Failure{Headline: "The pause was interrupted."}
	}
	return nil
}

// WithWayOn adds to a failure of a destroy how to go on, which must need no apply.
func WithWayOn(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\n  To go on regardless, and perhaps leave a load balancer behind, destroy with %s=1 in the environment", err, protocol.EnvSkipTeardown)
}
