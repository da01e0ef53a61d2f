package kube

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// optionalPort returns nil for 0, which withoutUnset leaves out.
func optionalPort(owner constructs.Construct, prop string, number float64) any {
	if number == 0 {
		return nil
	}
	return check.Port(owner, prop, number)
}

// build returns the manifest of a construct whose props are typed, or nil after a mistake that leaves no usable one.
func build(owner constructs.Construct, apiVersion, kind string, metadata, spec, overrides map[string]any) manifest.Object {
	object, err := manifest.FromValue(map[string]any{"apiVersion": apiVersion, "kind": kind, "metadata": metadata, "spec": spec})
	if err == nil {
		object, err = object.Merged(overrides)
	}
	if err != nil {
		synth.Refuse(owner, "Overrides", "%v", err)
	}
	if object.Name() == "" {
		return nil
	}
	synth.Report(owner, object.CheckFields(func(path string) string { return cmp.Or(propsByPath[path], path) }))
	if err := object.CheckName(); err != nil {
		synth.Refuse(owner, "Name", "%v", err)
		return nil
	}
	return object
}

var propsByPath = map[string]string{"metadata.labels": "Labels", "spec.selector": "Selector", "spec.ports": "Ports"}

func metadataOf(owner constructs.Construct, name string, labels, annotations map[string]string) map[string]any {
	return withoutUnset(map[string]any{"name": check.Required(owner, "Name", name), "labels": labels, "annotations": annotations})
}

// withoutUnset drops the members that are unset, and trims those that are text.
func withoutUnset(members map[string]any) map[string]any {
	for name, member := range members {
		switch value := member.(type) {
		case string:
			members[name] = strings.TrimSpace(value)
		case []string:
			members[name] = lists.Map(value, strings.TrimSpace)
		}
	}
	maps.DeleteFunc(members, func(_ string, member any) bool {
		value := reflect.ValueOf(member)
		return member == nil || slices.Contains([]reflect.Kind{reflect.String, reflect.Slice, reflect.Map}, value.Kind()) && value.Len() == 0
	})
	return members
}
