package status

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Baseline is an object at one moment, for telling later whether an edit has yet to move its address.
type Baseline struct {
	UID string `json:"uid"`
	// Addresses are those in scope, as the object has them, with no lookups.
	Addresses []string `json:"addresses"`
	// The rest is set only for a balancer. Moving is a hash of its parts that are known to move an address.
	Moving string `json:"moving,omitempty"`
	// ChoosesBalancer says that it asks for a particular IP, or has an annotation among those parts.
	ChoosesBalancer bool `json:"-"`
	// Writes counts the edits of those who write such parts.
	Writes
}

// ReadsBalancer reports whether the query's addresses are those that only the moving parts decide.
func (r *Rules) ReadsBalancer(kind kinds.Kind) bool { return kind.IsBalancer() && r.addressPath == nil }

// Baseline describes the object. It has no Addresses unless the query may be reading them.
func (r *Rules) Baseline(kind kinds.Kind, object Object) Baseline {
	j, baseline := r.newJudgement(kind, object), Baseline{UID: object.UID}
	if !isSecret(j.kind) && (len(j.wantedAddresses()) > 0 || len(r.fields) > 0) {
		baseline.Addresses = j.checkAddresses(nil).Strings()
	}
	if !r.ReadsBalancer(kind) {
		return baseline
	}
	annotations := protocol.MovingAnnotations()
	chosen := membersOf(object.JSON.Get("metadata.annotations"), annotations)
	baseline.Moving = encode.Hash(fmt.Sprintf("%q %q", membersOf(j.spec, protocol.MovingSpecFields()), chosen))
	baseline.ChoosesBalancer = len(chosen) > 0 || j.spec.Get("loadBalancerIP").Exists()
	baseline.Writes = writesTo(object, func(fields gjson.Result) bool {
		owned := fields.Get("f:metadata.f:annotations").Map()
		return fields.Get("f:spec").Exists() || slices.ContainsFunc(annotations, func(name string) bool { return owned["f:"+name].Exists() })
	})
	return baseline
}

// HasAddressOf reports whether this is still the same object at the same address.
func (b Baseline) HasAddressOf(before Baseline) bool {
	return b.UID == before.UID && len(b.Addresses) > 0 && slices.Equal(b.Addresses, before.Addresses)
}

// membersOf returns the members of an object that have those names.
func membersOf(object gjson.Result, names []string) map[string]string {
	members := map[string]string{}
	for name, member := range object.Map() {
		if slices.Contains(names, name) {
			members[name] = fieldpath.Text(member)
		}
	}
	return members
}
