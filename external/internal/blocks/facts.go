package blocks

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/protocol"
	"github.com/kubestatus/kubestatus/internal/spelling"
)

// facts is what Terraform tells a peek.
type facts struct {
	// Unknown says which of these were unknown when the peek was asked.
	Unknown struct {
		// Constant never is, and Clock is in every plan.
		Constant, Clock bool
		// Pending is a data source that comes after all that the wait does.
		Pending bool
		// InputsID is unknown if the note of the inputs is being made, and Inputs also if they have changed.
		InputsID bool `json:"inputs_id"`
		Inputs   bool
		// UID is that of the object's own resource.
		UID, Wanted, Triggers, Guess bool
		// Annotations are those of a manifest's object, which are known unless the manifest's own are edited.
		Annotations bool
	}
	HasTriggers bool `json:"has_triggers"`
	// HasGuess says that the inputs have the moving annotations in a release's values.
	HasGuess bool `json:"has_guess"`
	// Wanted has one entry if the object's own resource is given, and its moving parts are known.
	Wanted []wanted
}

// wanted is the moving parts that a resource asks for.
type wanted struct {
	// IsTyped says that the spec is in a typed resource's spelling, and has the server's defaults.
	IsTyped           bool `json:"is_typed"`
	Spec, Annotations map[string]json.RawMessage
}

func (f facts) hasResource() bool { return len(f.Wanted) > 0 || f.Unknown.Wanted }

// editsMovingParts reports whether applying the resource would change the moving parts that the object has now.
func (f facts) editsMovingParts(object status.Object) bool {
	return f.Unknown.Wanted || slices.ContainsFunc(f.Wanted, func(w wanted) bool {
		return w.differs(object, "spec", w.Spec, protocol.MovingSpecFields(), true) ||
			w.differs(object, "metadata.annotations", w.Annotations, protocol.MovingAnnotations(), w.IsTyped || f.Unknown.Annotations)
	})
}

// differs compares the members at a path that have those names.
func (w wanted) differs(object status.Object, path string, members map[string]json.RawMessage, names []string, mayRemove bool) bool {
	live, byFold := object.JSON.Get(path).Map(), map[string]gjson.Result{}
	for name, member := range members {
		byFold[spelling.Fold(name)] = gjson.ParseBytes(member)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		if member, isWanted := byFold[spelling.Fold(name)]; isWanted {
			return !includes(live[name], member)
		}
		return mayRemove && live[name].Exists() && !mayBeFilledIn(name, live[name]) && w.wrote(object, "f:"+strings.ReplaceAll(path, ".", ".f:"), name)
	})
}

// mayBeFilledIn is true of what the cluster sets by itself. kubernetes_manifest sends that back in each update, and then owns it.
func mayBeFilledIn(name string, value gjson.Result) bool {
	return slices.Contains([]string{"ipFamilies", "ipFamilyPolicy", "loadBalancerClass", "ingressClassName"}, name) ||
		name == "type" && value.Str == "ClusterIP" || slices.Contains(protocol.ControllersAnnotations(), name)
}

// wrote tells a member that the resource has removed from one that a default, a webhook or somebody else has added.
func (w wanted) wrote(object status.Object, path, name string) bool {
	return slices.ContainsFunc(object.JSON.Get("metadata.managedFields").Array(), func(entry gjson.Result) bool {
		fields := entry.Get("fieldsV1")
		return (entry.Get("operation").Str == "Apply") != w.IsTyped && fields.Get("f:spec").Exists() && fields.Get(path).Map()["f:"+name].Exists()
	})
}

// includes allows for the defaults that a server adds, and for the provider, which takes a number or a bool for a string.
func includes(live, part gjson.Result) bool {
	switch {
	case part.IsObject():
		members := live.Map()
		for name, member := range part.Map() {
			if !includes(members[name], member) {
				return false
			}
		}
		return true
	case part.IsArray():
		return slices.EqualFunc(live.Array(), part.Array(), includes)
	}
	return part.Type == gjson.Null || live.String() == part.String()
}
