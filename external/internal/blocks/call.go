// Package blocks answers the Terraform blocks of our modules, which tell it facts and pass on its answers.
//
// At each plan, Peek looks at the objects and decides what is known and what the apply must do. In the apply, Apply does it.
package blocks

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Step says which block is calling, and when.
type Step string

// The steps. A peek has none.
const (
	// Gate waits in the apply, with progress, when the plan knew that there is something to wait for.
	Gate Step = "gate"
	// InPlan is a read that nothing has put off. The peek has said all there is.
	InPlan Step = "in_plan"
	// Read checks after a change, and Fetch gets the values after a gate.
	Read  Step = "read"
	Fetch Step = "fetch"
	// Owed is a check that an earlier apply left unmade, and Paid is one that the read has just made.
	Owed Step = "owed"
	Paid Step = "paid"
	// Claim makes sure that no release has a name, and Adopt that it may be taken over. LateClaim is a peek at the name that
	// Terraform has put off until the apply.
	Claim     Step = "claim"
	Adopt     Step = "adopt"
	LateClaim Step = "late_claim"
	// Origin is a peek at who has written an object.
	Origin Step = "origin"
	// Destroy waits until a release or the load balancers are gone.
	Destroy Step = "destroy"
)

// Call is what one block sends.
type Call struct {
	// Query is empty from a block that only shows whether Terraform puts it off.
	Query map[string]string
	Step  Step

	allowsUnknown bool
	facts         facts
	notes         notes
	move          move
	// reason is the peek's.
	reason string
}

// ErrOtherVersion is a call from blocks that this program was not made for.
var ErrOtherVersion = errors.New("the blocks are of another version")

// IsCall reports whether a query comes from blocks of any version.
func IsCall(values map[string]string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(values)), func(key string) bool { return strings.HasPrefix(key, "protocol ") })
}

// ParseCall takes the keys of a data source's query or of a provisioner's variable.
func ParseCall(values map[string]string) (*Call, error) {
	c := &Call{Query: maps.Clone(values)}
	take := func(key string) string {
		defer delete(c.Query, key)
		return c.Query[key]
	}
	// A plan shows each key of a data source on a line of its own, so most come as one.
	if job := take("job"); job != "" {
		more, err := protocol.Decode(strings.NewReader(job))
		if err != nil {
			return nil, err
		}
		maps.Copy(c.Query, more)
	}
	if _, isOurs := c.Query[protocol.KeyVersion]; !isOurs {
		return nil, ErrOtherVersion
	}
	take(protocol.KeyVersion)
	c.Step, c.allowsUnknown, c.reason = Step(take("step")), take(protocol.KeyAllowUnknown) == "true", take("waits_because")
	for key, target := range map[string]any{"facts": &c.facts, "notes": &c.notes, "move": &c.move} {
		if text := take(key); text != "" && json.Unmarshal([]byte(text), target) != nil {
			return nil, &protocol.Error{Key: key, Problem: "is not what the module sends"}
		}
	}
	for key, path := range c.Query {
		// Any other key that is blank counts as unset, but the module has an output for each field.
		if protocol.FieldOf(key) != "" && strings.TrimSpace(path) == "" {
			return nil, &protocol.Error{Key: key, Problem: "needs a path"}
		}
	}
	return c, addCluster(c.Query, take("cluster"))
}
