package status

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/plan"
)

// Baseline is an object as a plan saw it, for telling later whether an edit has yet to move its address.
type Baseline struct {
	UID string `json:"uid"`
	// Addresses are those in scope, as the object has them, with no lookups.
	Addresses []string `json:"addresses"`
	// Spec is a hash of the spec and the annotations, and MovingSpec of their parts that are known to move an address.
	Spec       string `json:"spec"`
	MovingSpec string `json:"moving_spec"`
	// Edited is when a balancer was last written, if that is later than its status was.
	Edited time.Time `json:"edited,omitzero"`
}

// Baseline describes the object. It has no Addresses unless the query may be reading them.
func (r *Rules) Baseline(kind kinds.Kind, object Object) Baseline {
	j := r.newJudgement(kind, object)
	annotations := object.JSON.Get("metadata.annotations")
	baseline := Baseline{UID: object.UID, Spec: hashMembers(j.spec, nil) + hashMembers(annotations, nil)}
	if j.kind.IsBalancer() && r.addressPath == nil {
		moves := plan.KnownMoves()
		baseline.MovingSpec = hashMembers(j.spec, moves.SpecFields) + hashMembers(annotations, plan.AllMovingAnnotations())
		baseline.Edited = editedAfterStatus(object)
	}
	if !isSecret(j.kind) && (len(j.wantedAddresses()) > 0 || len(r.fields) > 0) {
		baseline.Addresses = j.checkAddresses(nil).Strings()
	}
	return baseline
}

// editedAfterStatus goes by managedFields, whose times have whole seconds.
func editedAfterStatus(object Object) time.Time {
	var edited, answered time.Time
	for _, entry := range object.JSON.Get("metadata.managedFields").Array() {
		latest := &edited
		if entry.Get("subresource").Str == "status" {
			latest = &answered
		}
		if written := entry.Get("time").Time(); written.After(*latest) {
			*latest = written
		}
	}
	if answered.IsZero() || !edited.After(answered) {
		return time.Time{}
	}
	return edited
}

// HasAddressOf reports whether this is still the same object at the same address.
func (b Baseline) HasAddressOf(before Baseline) bool {
	return b.UID == before.UID && len(b.Addresses) > 0 && slices.Equal(b.Addresses, before.Addresses)
}

// hashMembers hashes the members of an object that have those names, or all of them if names is nil.
func hashMembers(object gjson.Result, names []string) string {
	members := map[string]string{}
	for name, member := range object.Map() {
		if names == nil || slices.Contains(names, name) {
			members[name] = fieldpath.Text(member)
		}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", members))
	return fmt.Sprintf("%x", sum[:6])
}
