package blocks

import (
	"cmp"
	"context"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/hold"
	"github.com/kubestatus/kubestatus/external/internal/job"
	"github.com/kubestatus/kubestatus/external/internal/status"
)

// Skip reports whether the block has no need of the cluster. Its error is a plan that cannot go on.
func (c *Call) Skip() (bool, error) {
	if c.Step == InPlan && len(c.notes.Unknown) > 0 {
		// A gate would have put the read off, so this is a plan that can have none.
		return true, &explain.Failure{Headline: cmp.Or(c.reason, "The values are not known."), Details: []string{"Only an apply waits, and not with -refresh-only."}}
	}
	return c.Step == InPlan || len(c.Query) == 0, nil
}

// Apply answers a block that runs in the apply, which may have just made the cluster.
func (c *Call) Apply(ctx context.Context, options job.Options) (map[string]string, error) {
	options.MayBeStarting = true
	j, err := job.New(ctx, c.Query, options)
	if err != nil {
		return nil, err
	}
	defer j.Close()
	if c.Step == Claim || c.Step == Adopt {
		return nil, c.claimName(ctx, j.Wait, cluster.NewRelease(j.Client, j.Rules.Query))
	}
	if j.Progress != nil && j.Rules.ExposesSecret(j.Source.Kind()) {
		j.Progress.Note("A field of a Secret stays in base64, and Terraform prints it in plans. Use secrets (in Go, SecretField) to have it decoded and hidden.")
	}
	return c.check(ctx, j)
}

// check waits, and fails unless it then finds the values that the plan has passed on. It returns the rest of them.
func (c *Call) check(ctx context.Context, j *job.Job) (map[string]string, error) {
	var evidence hold.Evidence = planEvidence{c, time.Now(), j.Rules.MoveTimeout}
	if c.Step == Fetch {
		// The gate has held and settled. The probe is repeated, since the address may have changed since.
		j.Checks.Settle, evidence = 0, nil
	}
	verdict, err := j.Await(ctx, evidence)
	if err != nil {
		return nil, err
	}
	kind := j.Source.Kind()
	if changes := c.notes.Promise.BrokenBy(j.Rules.Promise(kind, verdict.Result)); changes != nil {
		return nil, &explain.Failure{
			Headline: explain.Subject(j.Rules.Query, kind, status.Verdict{}) + " no longer has the values that were in the plan.",
			Details: append(changes,
				"The apply stopped before it used them. Apply again to pass the new values on.",
				"If a change of yours did that, put it in triggers (in Go, Wait.Triggers), and one apply will do next time."),
		}
	}
	result, outputs := map[string]string{}, outputsOf(j.Rules, verdict.Result)
	for _, key := range c.notes.Unknown {
		result[key] = outputs[key]
	}
	seen := notes{HasResource: c.notes.HasResource, Undated: undatedIn(verdict.Parts())}
	if verdict.Object != nil {
		seen.Planned = &sighting{Baseline: j.Rules.Baseline(kind, *verdict.Object)}
	}
	result["seen"] = seen.fingerprint()
	return result, nil
}
