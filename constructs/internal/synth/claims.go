package synth

import (
	"fmt"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
)

// MainID is the id of the child that takes its parent's name in Terraform, as in kubernetes_manifest.lb.
const MainID = "Default"

// Claim is a construct's hold on something that two constructs of a stack cannot both have.
type Claim struct {
	// Key says which thing. Start it with the kind of thing.
	Key []string
	// Share, unless it is empty, lets this claim stand beside others that have the same Key and Share.
	Share string
	// Problem follows "clashes with PATH: " in the error, and names the way out.
	Problem string
}

type claimant struct {
	owner  constructs.IConstruct
	claims func(*Output) []Claim
}

// AddClaims fails the synth if a claim of owner's clashes with another. claims is called at synth, when the user's
// overrides are known, and only if the stack has no other mistake.
func (s *Stack) AddClaims(owner constructs.IConstruct, claims func(*Output) []Claim) {
	s.claimants = append(s.claimants, claimant{owner, claims})
}

// clashes reports the first clash of each claimant.
func (s *Stack) clashes(out *Output) []string {
	type holder struct {
		owner constructs.IConstruct
		share string
	}
	var problems []string
	holders := map[string]holder{}
	for _, c := range s.claimants {
		reported := false
		for _, claim := range c.claims(out) {
			key := fmt.Sprintf("%q", claim.Key)
			first, held := holders[key]
			switch {
			case !held:
				holders[key] = holder{c.owner, claim.Share}
			case !reported && (claim.Share == "" || claim.Share != first.share):
				problems = append(problems, fmt.Sprintf("%s: clashes with %s: %s", ownersPath(c.owner), ownersPath(first.owner), claim.Problem))
				reported = true
			}
		}
	}
	return problems
}

// ownersPath names a main block as its user knows it, by its parent.
func ownersPath(construct constructs.IConstruct) string {
	return strings.TrimSuffix(PathOf(construct), "/"+MainID)
}
