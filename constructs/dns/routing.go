package dns

import (
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
)

// Routing is how Route 53 chooses among records of one name and type: Weighted or Failover.
type Routing interface {
	policy(owner constructs.Construct) policy
}

// Weighted gives a record a share of the answers.
type Weighted struct {
	// ID tells the record from the others of its name and type, and is required.
	ID string
	// Weight is from 0 to 255. A record of weight 0 gets no share, unless all have 0.
	Weight float64
	// HealthCheckID names a Route 53 health check. The record gets no share while that fails.
	HealthCheckID string
}

// Failover answers with the primary record while that is healthy, and otherwise with the secondary one.
type Failover struct {
	// ID tells the record from the other of its name and type, and is required.
	ID string
	// Primary is false for the secondary record.
	Primary bool
	// HealthCheckID names a Route 53 health check. A primary record needs one, unless it is an alias.
	HealthCheckID string
}

const noHealthCheck = "Zone.Routing.HealthCheckID: is required of a primary record that is not an alias"

// policy is a checked Routing. The zero value is Route 53's simple routing.
type policy struct {
	name       string
	attributes map[string]any
	// role is PRIMARY or SECONDARY under failover.
	role       string
	needsAlias bool
}

func newPolicy(owner constructs.Construct, name, id, healthCheckID string, settings map[string]any) policy {
	return policy{name: name, attributes: map[string]any{
		"set_identifier": check.Required(owner, "Zone.Routing.ID", id), "health_check_id": strings.TrimSpace(healthCheckID), name + "_routing_policy": settings,
	}}
}

func (w Weighted) policy(owner constructs.Construct) policy {
	return newPolicy(owner, "weighted", w.ID, w.HealthCheckID, map[string]any{"weight": check.InRange(owner, "Zone.Routing.Weight", w.Weight, 0, 255)})
}

func (f Failover) policy(owner constructs.Construct) policy {
	role := map[bool]string{true: "PRIMARY", false: "SECONDARY"}[f.Primary]
	p := newPolicy(owner, "failover", f.ID, f.HealthCheckID, map[string]any{"type": role})
	p.role, p.needsAlias = role, f.Primary && strings.TrimSpace(f.HealthCheckID) == ""
	return p
}

// claims holds a record to what Route 53 asks of those of one name and type.
func (p policy) claims(written block.Written, recordType Type) []synth.Claim {
	if routedByOverrides := p.name == "" && written.Spelling("set_identifier") != ""; routedByOverrides {
		return nil
	}
	var all []synth.Claim
	for _, possible := range possibleTypes(written, recordType) {
		key := []string{"routing", written.Provider(), written.Spelling("zone_id"), written.Spelling("name"), string(possible)}
		all = append(all, synth.Claim{Key: key, Share: "policy " + p.name, Problem: "records of one name and type must all be Weighted, or all Failover"})
		if p.role != "" {
			all = append(all, synth.Claim{Key: slices.Concat(key, []string{p.role}), Problem: "both are the " + strings.ToLower(p.role) + " record; set Primary on exactly one"})
		}
	}
	return all
}
