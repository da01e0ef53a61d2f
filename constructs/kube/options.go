package kube

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// ObjectOptions sets some of the objects of a Manifests apart. An object has the options of every key that matches it.
type ObjectOptions struct {
	// Skip treats the object as if it were not in the files, so it is deleted if an earlier apply created it.
	Skip bool
	// Forget drops the object from Terraform's state, and leaves it in the cluster.
	Forget bool
	// NoWait leaves it out of Ready.
	NoWait bool
	// ComputedFields lists more fields that the cluster may change, such as "spec.template" if a webhook adds a sidecar.
	ComputedFields []string
	// SeeDrift has plans show outside changes to a custom kind's spec. An edit may then keep a default that it should lose.
	SeeDrift bool
}

// isNamed reports whether the object has that kind, and that name or namespace/name unless it is "".
func isNamed(scope constructs.Construct, object manifest.Object, kind, name string) bool {
	own := object.Text("metadata", "name")
	return object.IsCalled(strings.TrimSpace(kind)) && (name == "" || slices.ContainsFunc([]string{own, object.Text("metadata", "namespace") + "/" + own}, func(own string) bool {
		return tf.ResolveTokens(scope, own) == tf.ResolveTokens(scope, strings.TrimSpace(name))
	}))
}

// optionsOf returns the options of each of the objects. isWhole is false if a mistake has cost an object.
func optionsOf(owner constructs.Construct, byKey map[string]ObjectOptions, found []manifest.Found, isWhole bool) []ObjectOptions {
	all := make([]ObjectOptions, len(found))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		kind, name, _ := strings.Cut(key, "/")
		given, prop, matched := byKey[key], "Options["+strconv.Quote(key)+"]", false
		for i, each := range found {
			if own := &all[i]; isNamed(owner, each.Object, kind, name) {
				own.Skip, own.Forget, own.NoWait, own.SeeDrift = own.Skip || given.Skip, own.Forget || given.Forget, own.NoWait || given.NoWait, own.SeeDrift || given.SeeDrift
				own.ComputedFields, matched = append(own.ComputedFields, given.ComputedFields...), true
				if own.Skip && own.Forget {
					synth.Refuse(owner, prop, "%s has both Skip, which deletes it, and Forget, which keeps it", describe(each.Object))
				}
			}
		}
		if !matched && isWhole {
			synth.Refuse(owner, prop, "%s", matchesNone(mapped(found, func(each manifest.Found) manifest.Object { return each.Object }), kind))
		}
	}
	return all
}

// findObject returns the index of the one object that has that kind and name, or -1 after a mistake. It reports no
// match only if isWhole.
func findObject(owner constructs.Construct, objects []manifest.Object, kind, name string, isWhole bool) int {
	isMatch := func(object manifest.Object) bool { return name != "" && isNamed(owner, object, kind, name) }
	matches := slices.DeleteFunc(slices.Clone(objects), func(object manifest.Object) bool { return !isMatch(object) })
	switch call := fmt.Sprintf("Object(%q, %q)", strings.TrimSpace(kind), strings.TrimSpace(name)); {
	case len(matches) == 1:
		return slices.IndexFunc(objects, isMatch)
	case len(matches) > 1:
		synth.Refuse(owner, call, "matches %s; write namespace/name, or the kind with its group", describeAll(matches))
	case isWhole:
		synth.Refuse(owner, call, "%s", matchesNone(objects, kind))
	}
	return -1
}

// matchesNone lists the objects of that kind, or else all of them.
func matchesNone(objects []manifest.Object, kind string) string {
	if ofKind := slices.DeleteFunc(slices.Clone(objects), func(object manifest.Object) bool { return !object.IsCalled(strings.TrimSpace(kind)) }); len(ofKind) > 0 {
		objects = ofKind
	}
	return "matches none of " + describeAll(objects)
}

func describeAll(objects []manifest.Object) string {
	const most = 10
	names := mapped(objects, describe)
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(names, ", ")
}
