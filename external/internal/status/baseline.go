package status

import (
	"fmt"
	"slices"
	"time"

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

// Writes says when an object was last edited, and when its status was last written.
// Both have whole seconds. The removal of a part may move neither, and an edit of labels may move the first.
type Writes struct {
	Edited   time.Time `json:"edited,omitzero"`
	Answered time.Time `json:"answered,omitzero"`
}

// writesTo counts the writes of each manager for whose fields isEditor holds.
func writesTo(object Object, isEditor func(fields gjson.Result) bool) (w Writes) {
	for _, entry := range object.JSON.Get("metadata.managedFields").Array() {
		written, fields, isStatus := entry.Get("time").Time(), entry.Get("fieldsV1"), entry.Get("subresource").Str == "status"
		if (isStatus || fields.Get("f:status").Exists()) && written.After(w.Answered) {
			w.Answered = written
		}
		if !isStatus && isEditor(fields) && written.After(w.Edited) {
			w.Edited = written
		}
	}
	return w
}

// IsUnanswered reports whether the object was edited after its status was written.
func (w Writes) IsUnanswered() bool { return !w.Answered.IsZero() && w.Edited.After(w.Answered) }

// Undated describes a custom object whose verdict rests on a status that does not name the present generation. Only
// times and earlier looks can tell whether that status is about the present spec.
type Undated struct {
	// Spec and Status are hashes.
	Spec   string `json:"spec"`
	Status string `json:"status"`
	Writes
}

// undated returns nil if the status is dated, or if the verdict would be the same without it. Kubernetes' own kinds
// show in other ways that they are behind, and a balancer has its Baseline.
func (j *judgement) undated(state State, lookups Lookups) *Undated {
	if state == Pending || !j.status.IsObject() || kinds.IsBuiltInGroup(j.kind.Group) || j.kind.IsBalancer() || j.IsDated() {
		return nil
	}
	bare, raw := j.object, j.object.JSON.Raw
	bare.JSON = gjson.Parse(raw[:j.status.Index] + "null" + raw[j.status.Index+len(j.status.Raw):])
	if j.rules.judge(j.kind, bare, lookups).State == state {
		return nil
	}
	isEdited := j.object.JSON.Get("metadata.generation").Int() > 1
	return &Undated{encode.Hash(j.spec.Raw), encode.Hash(j.status.Raw), writesTo(j.object, func(fields gjson.Result) bool {
		return isEdited && fields.Get("f:spec").Exists()
	})}
}
