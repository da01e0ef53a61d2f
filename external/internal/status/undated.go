package status

import (
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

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
