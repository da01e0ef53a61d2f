package status

import (
	"fmt"
	"slices"

	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/phrase"
)

// judgeLeftover takes an object that holds up a destroy, the release's revision, or the name of what could not be listed.
func (r *Rules) judgeLeftover(object Object) Verdict {
	verdict := Verdict{State: Ready, Object: &object}
	switch {
	case object.Revision != nil && object.Revision.IsInstalled():
		verdict.State, verdict.Reason = Pending, "is still installed"
		if r.Recipient == ForBlocks {
			// Terraform is past the uninstall, so nothing more will come.
			verdict.State, verdict.Reason = Failed, "is still installed, and Terraform has not uninstalled it"
		}
	case object.Revision != nil:
	case !object.Member.IsForbidden:
		verdict.State, verdict.Reason, verdict.Seen = Pending, object.Member.Left, heldByFinalizers(object)
	}
	return verdict
}

func (s *Set) verdictOnLeftovers() Verdict {
	verdict := Verdict{State: Ready, Result: absentResult(), Identity: "absent"}
	if own := s.verdicts[revisionKey]; own != nil {
		uninstall := fmt.Sprintf("helm uninstall %s -n %s", own.Object.Name, own.Object.Namespace)
		if own.State != Ready {
			return Verdict{State: own.State, Reason: own.Reason, Hints: []string{otherCluster, "If it is to go, run: " + uninstall}}
		} else if own.Object.Revision.Status == "failed" {
			verdict.Notes = []string{"The release has failed, and has not been uninstalled. Remove what it made with: " + uninstall}
		}
	}
	unread := lists.Map(lists.Filter(s.passing, func(key string) bool { return key != revisionKey }), func(key string) string { return s.verdicts[key].Object.Name })
	if slices.Sort(unread); unread != nil {
		verdict.Notes = append(verdict.Notes, "These may not be listed or do not answer, so they are passed over: "+phrase.ListOf(slices.Compact(unread)))
	}
	left := slices.Concat(s.pending, s.terminating)
	if len(left) == 0 {
		return verdict
	}
	verdict.State, verdict.Reason, verdict.Hints = Pending, "is not gone", verdict.Notes
	if verdict.Seen = []string{fmt.Sprintf("%d objects are left", len(left))}; len(left) == 1 {
		verdict.Seen[0] = "1 object is left"
	}
	if s.rules.Teardown {
		verdict.Reason = "is not complete"
		if len(s.pending) > 0 {
			verdict.Hints = append(verdict.Hints, "Delete each load balancer, or what made it. To pass over one, put its Kind/name in except.")
		}
	}
	const mostNamed = 20
	verdict.HeldUpBy = s.firstFew(mostNamed, left)
	return verdict
}
