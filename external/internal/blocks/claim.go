package blocks

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/job"
	"github.com/kubestatus/kubestatus/external/internal/wait"
	"github.com/kubestatus/kubestatus/internal/pause"
)

// unseen is the answer of a plan that has not seen whether a name is taken. It leaves any fault to the apply, which may be
// about to make the cluster.
var unseen = map[string]string{"taken": "", "by_manifest": ""}

// peekAtName says whether a release or an object has that name, and of an object whether a kubernetes_manifest has written it.
func peekAtName(ctx context.Context, j *job.Job) map[string]string {
	ctx, cancel := context.WithTimeout(ctx, wait.LoginLimit)
	defer cancel()
	if release, isRelease := j.Source.(*cluster.Release); isRelease {
		if isTaken, err := release.HasBeenDeployed(ctx); err == nil {
			return map[string]string{"taken": strconv.FormatBool(isTaken)}
		}
	} else if snapshot, err := j.Source.List(ctx); err == nil && len(snapshot.Objects) > 0 && !snapshot.Objects[0].Terminating {
		// The provider's typed resources update, and never apply.
		applies := snapshot.Objects[0].JSON.Get(`metadata.managedFields.#(manager=="Terraform")#|#(operation=="Apply")`)
		return map[string]string{"taken": "true", "by_manifest": strconv.FormatBool(applies.Exists())}
	}
	return unseen
}

// claimName fails if a release has that name, unless the step is Adopt.
func (c *Call) claimName(ctx context.Context, w wait.Wait, releases *cluster.Release) error {
	ctx, cancel := context.WithTimeout(ctx, max(w.Timeout, wait.FirstLookLimit))
	defer cancel()
	subject, started := fmt.Sprintf("Release %s/%s", w.Rules.Namespace, w.Rules.Name), time.Now()
	isTaken, err := releases.HasBeenDeployed(ctx)
	// A cluster that this apply has made may take a while to answer, and to know its roles.
	for err != nil && time.Since(started) < cluster.AsFault(err).RetryFor && pause.For(ctx, time.Second) {
		w.Progress.State(explain.Unreadable(subject, cluster.AsFault(err)))
		isTaken, err = releases.HasBeenDeployed(ctx)
	}
	switch {
	case err != nil:
		return explain.Outcome{Subject: subject, Cluster: w.Source.String(), Ending: explain.GaveUp, Fault: cluster.AsFault(err)}.Failure()
	case isTaken && c.Step == Adopt:
		w.Progress.Note(subject + " exists, and is taken over. In this one upgrade, the helm provider cannot also take over an object that the release " +
			"does not have yet. If it fails with \"invalid ownership metadata\", apply once without that object, and then add it.")
	case isTaken:
		return &explain.Failure{Headline: subject + " exists, and this state did not install it.", Details: []string{
			"To take it over, set adopt (in Go, Adopt). Otherwise change the name. If this state has it already, just apply again.", "Cluster: " + w.Source.String(),
		}}
	}
	return nil
}
