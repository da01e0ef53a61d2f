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
	var problems []string
	owners, shares := map[string]constructs.IConstruct{}, map[string]string{}
	for _, c := range s.claimants {
		reported := false
		for _, claim := range c.claims(out) {
			if key := fmt.Sprintf("%q", claim.Key); owners[key] == nil {
				owners[key], shares[key] = c.owner, claim.Share
			} else if !reported && (claim.Share == "" || claim.Share != shares[key]) {
				problems, reported = append(problems, fmt.Sprintf("%s: clashes with %s: %s", ownersPath(c.owner), ownersPath(owners[key]), claim.Problem)), true
			}
		}
	}
	return problems
}

// ownersPath names a main block as its user knows it, by its parent.
func ownersPath(construct constructs.IConstruct) string {
	return strings.TrimSuffix(PathOf(construct), "/"+MainID)
}
