package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Revision is all that is known of Helm's own record of a release, whose Secret also holds the chart's values.
type Revision struct {
	Number int64
	Status string
	// These are set only once it is deployed.
	FirstDeployed time.Time
	IsRollback    bool
}

// IsDeployed reports whether Helm has sent all of the revision's objects.
func (r Revision) IsDeployed() bool { return r.Status == "deployed" }

// IsInstalled is false of what a failed install leaves, which Terraform knows nothing of and will never uninstall.
func (r Revision) IsInstalled() bool { return r.Status != "uninstalled" && r.Status != "failed" }

// Member says what an object of a release is. One that was not read has only its name and its namespace.
type Member struct {
	Kind kinds.Kind
	// Missing says why it was not found, or is "". IsForbidden says that it could not be looked for.
	Missing     string
	IsForbidden bool
	// SwitchedOff is what its manifest says that it is, such as "suspended", or "".
	SwitchedOff string
	// Changed is when the revision began that last changed its deciding parts. It is zero if that was long ago.
	Changed time.Time
	// IsChangedLast says that this was the newest revision.
	IsChangedLast bool
	JobEnd        JobEnd
	// Left says why it holds up a destroy.
	Left string
}

// JobEnd is the evidence of how a Job ended, for when it is gone.
type JobEnd struct {
	// IsAwaited says that more may yet come.
	IsComplete, IsAwaited bool
	// Event is its newest, or "".
	Event string
}

// Label names one of several objects in a message.
func (o Object) Label() string {
	if o.Member == nil {
		return phrase.OneLine(o.Name)
	}
	return phrase.OneLine(o.Member.Kind.Name + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"))
}

// revisionKey is the key of the release's own verdict.
const revisionKey = ""

const otherCluster = "Check that the wait reads the same cluster as the helm provider."

func (r *Rules) judgeRevision(object Object) Verdict {
	own := *object.Revision
	history := fmt.Sprintf("helm history %s -n %s", object.Name, object.Namespace)
	fails := func(reason string, hints ...string) Verdict {
		return Verdict{State: Failed, Object: &object, Reason: reason, Hints: hints}
	}
	switch {
	case r.FirstDeployed != 0 && !own.FirstDeployed.IsZero() && own.FirstDeployed.Unix() != r.FirstDeployed:
		return fails("is another release of that name: it was first installed at "+own.FirstDeployed.UTC().Format(time.RFC3339), otherCluster)
	case r.Revision != 0 && own.Number > r.Revision:
		return fails(fmt.Sprintf("has gone on from revision %d to %d", r.Revision, own.Number), "Somebody has upgraded it or rolled it back. See: "+history)
	case own.Number < r.Revision:
		return fails(fmt.Sprintf("is at revision %d, not %d", own.Number, r.Revision), otherCluster)
	case own.IsRollback && r.RefuseRollback:
		return fails(fmt.Sprintf("was rolled back in revision %d, so it does not run what the configuration says", own.Number),
			"Make the configuration say what should run. Any change of its values or its version upgrades it. See: "+history)
	case own.IsDeployed():
		return Verdict{State: Ready, Object: &object, Identity: object.UID}
	case own.Status == "failed":
		return fails(fmt.Sprintf("has failed at revision %d", own.Number), "See why with: "+history)
	}
	return Verdict{State: Pending, Object: &object, Reason: fmt.Sprintf("is %s at revision %d", phrase.OneLine(own.Status), own.Number)}
}

func (r *Rules) judgeMember(object Object) Verdict {
	member := object.Member
	passes := func(why string) Verdict {
		object.Terminating = false
		return Verdict{State: Ready, Object: &object, Notes: []string{fmt.Sprintf("%s %s, so it is passed over.", object.Label(), why)}}
	}
	except := []string{fmt.Sprintf("To pass over it, put %s in except.", phrase.OneLine(member.Kind.Name+"/"+object.Name))}
	switch isGone := member.Missing != ""; {
	case member.IsForbidden:
		return passes("may not be listed")
	case member.JobEnd.IsComplete && (isGone || object.Terminating):
		return passes("has completed and is gone")
	case isGone && member.Kind.Is("batch", "Job") && !member.JobEnd.IsAwaited:
		return Verdict{State: Failed, Object: &object, Reason: "is gone, and nothing shows that it completed", Seen: []string{cmp.Or(member.JobEnd.Event, "it has no events")}, Hints: except}
	case isGone:
		return Verdict{State: Pending, Object: &object, Reason: member.Missing}
	case member.SwitchedOff != "" && !object.Terminating && !member.Kind.IsReadyAtOnce():
		return passes("is " + member.SwitchedOff + " by its manifest")
	case member.Kind.Is("policy", "PodDisruptionBudget") && coversNoPods(object):
		return passes("is for no pods")
	}
	verdict := r.judge(object.Member.Kind, object, nil)
	verdict.Seen = slices.DeleteFunc(verdict.Seen, func(seen string) bool { return strings.Contains(verdict.Reason, seen) })
	if verdict.saysNothing {
		verdict.Hints = except
	}
	return verdict
}

// coversNoPods is true for a moment of a budget whose pods are yet to come, but then their workload holds the wait.
func coversNoPods(budget Object) bool {
	own := budget.JSON.Get("status")
	return own.Get("observedGeneration").Int() >= budget.JSON.Get("metadata.generation").Int() && own.Get("expectedPods").Int() == 0
}

func (s *Set) verdictOnRelease() Verdict {
	own := s.verdicts[revisionKey]
	switch {
	case own == nil && s.rules.Revision != 0:
		return Verdict{State: Failed, Reason: "was not found", NotFound: true, Hints: []string{otherCluster}}
	case own == nil:
		return Verdict{State: Pending, Reason: "was not found", NotFound: true}
	case own.State != Ready:
		return Verdict{State: own.State, Reason: own.Reason, Hints: own.Hints}
	}
	verdict := Verdict{State: Pending, Reason: "is not ready", Seen: []string{fmt.Sprintf("%d of %d objects are ready", len(s.passing)-1, len(s.verdicts)-1)}}
	const mostNoted = 10
	if len(s.notes) <= mostNoted {
		verdict.Notes = slices.Sorted(maps.Values(s.notes))
	} else {
		verdict.Notes = []string{fmt.Sprintf("More than %d objects are passed over, as they are switched off, done or may not be listed.", mostNoted)}
	}
	const mostNamed = 5
	verdict.HeldUpBy = s.firstFew(mostNamed, slices.Concat(s.failed, s.pending, s.terminating))
	switch {
	case len(s.failed) > 0:
		verdict.State, verdict.Reason = Failed, "has an object that has failed"
	case len(verdict.HeldUpBy) == 0:
		verdict.State, verdict.Reason, verdict.Identity, verdict.Result = Ready, "", fmt.Sprint(s.identity), address.List{}.Result()
		maps.Copy(verdict.Result, map[string]string{
			protocol.ResultName: own.Object.Name, protocol.ResultNamespace: own.Object.Namespace, protocol.ResultUID: "",
			protocol.ResultStatus: fmt.Sprintf(`{"revision":%d,"status":"deployed"}`, own.Object.Revision.Number),
		})
	}
	return verdict
}
