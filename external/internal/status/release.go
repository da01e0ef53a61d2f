package status

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/external/internal/address"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Revision is all that is known of Helm's own record of a release, whose Secret also holds the chart's values.
type Revision struct {
	Number int64
	Status string
}

// IsDeployed reports whether Helm has sent all of the revision's objects.
func (r Revision) IsDeployed() bool { return r.Status == "deployed" }

// Member says what an object of a release is. One that was not read has only its name and its namespace.
type Member struct {
	Kind kinds.Kind
	// Missing says why it was not found, or is "". A kind that is ready at once is not looked for.
	Missing string
	// HasTTL is set for a Job that is deleted some time after it has finished.
	HasTTL bool
}

// Label names an object of a release in a message.
func (o Object) Label() string {
	return phrase.OneLine(o.Member.Kind.Name + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"))
}

// revisionKey is the key of the release's own verdict.
const revisionKey = ""

func judgeRevision(object Object) Verdict {
	own := *object.Revision
	verdict := Verdict{State: Pending, Object: &object, Reason: fmt.Sprintf("is %s at revision %d", phrase.OneLine(own.Status), own.Number)}
	switch {
	case own.IsDeployed():
		verdict.State, verdict.Reason, verdict.Identity = Ready, "", object.UID
	case own.Status == "failed":
		verdict.State, verdict.Reason = Failed, fmt.Sprintf("has failed at revision %d", own.Number)
		verdict.Hints = []string{fmt.Sprintf("See why with: helm history %s -n %s", object.Name, object.Namespace)}
	}
	return verdict
}

func (r *Rules) judgeMember(object Object) Verdict {
	switch member := object.Member; {
	case member.HasTTL && (member.Missing != "" || object.Terminating):
		object.Terminating = false
		return Verdict{State: Ready, Object: &object, isCleanedUp: true}
	case member.Missing != "":
		return Verdict{State: Pending, Object: &object, Reason: member.Missing}
	}
	verdict := r.judge(object.Member.Kind, object, nil)
	verdict.Seen = slices.DeleteFunc(verdict.Seen, func(seen string) bool { return strings.Contains(verdict.Reason, seen) })
	if verdict.saysNothing {
		verdict.Hints = []string{fmt.Sprintf("To pass over it, put %s in except.", phrase.OneLine(object.Member.Kind.Name+"/"+object.Name))}
	}
	return verdict
}

func (s *Set) verdictOnRelease() Verdict {
	own := s.verdicts[revisionKey]
	switch {
	case own == nil:
		return Verdict{State: Pending, Reason: "was not found", NotFound: true}
	case own.State != Ready:
		return Verdict{State: own.State, Reason: own.Reason, Hints: own.Hints}
	}
	verdict := Verdict{State: Pending, Reason: "is not ready", Seen: []string{fmt.Sprintf("%d of %d objects are ready", len(s.passing)-1, len(s.verdicts)-1)}}
	for _, key := range s.cleanedUp {
		verdict.Notes = append(verdict.Notes, s.verdicts[key].Object.Label()+" has a TTL and is gone, so it is passed over.")
	}
	const mostNamed = 5
	for _, keys := range [][]string{s.failed, s.pending, s.terminating} {
		for _, key := range keys[:min(len(keys), mostNamed-len(verdict.HeldUpBy))] {
			verdict.HeldUpBy = append(verdict.HeldUpBy, *s.verdicts[key])
		}
	}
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
