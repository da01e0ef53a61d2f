package manifest

import (
	"maps"
	"slices"
)

// IsJob reports whether the object is a Job.
func (o Object) IsJob() bool { return o.Is("batch", "Job") }

// HasTTL reports whether the object is a Job that would be deleted some time after it has finished.
func (o Object) HasTTL() bool { return o.IsJob() && o.member("spec", jobTTL) != nil }

const jobTTL = "ttlSecondsAfterFinished"

// mutableJobFields are those of a Job's spec that the server lets an edit change.
var mutableJobFields = []string{"suspend", "parallelism", "activeDeadlineSeconds", "backoffLimit", "maxFailedIndexes", "podReplacementPolicy", jobTTL}

// JobVersion returns the part of a Job's spec that only a new Job can change.
func (o Object) JobVersion() any {
	spec, isObject := o["spec"].(map[string]any)
	if !isObject {
		return o["spec"]
	}
	version := maps.Clone(spec)
	if spec["completions"] == nil && spec["parallelism"] == nil {
		version["completions"] = 1
	}
	maps.DeleteFunc(version, func(name string, _ any) bool { return slices.Contains(mutableJobFields, name) })
	return version
}

func (p part) prepareJob() {
	for _, spec := range p.parts("spec") {
		// A Job that has been cleaned up would be created again by the next apply.
		if spec.members[jobTTL] != nil {
			spec.set(jobTTL, nil)
		}
		// The server adds those that its selector matches.
		for _, metadata := range spec.at("template.metadata") {
			metadata.compute("labels")
		}
	}
	for _, metadata := range p.parts("metadata") {
		// The provider deletes with no options, which would leave a Job's pods behind.
		const takesItsPods = "foregroundDeletion"
		if finalizers, isList := metadata.members["finalizers"].([]any); isList || metadata.members["finalizers"] == nil {
			metadata.set("finalizers", append(slices.DeleteFunc(finalizers, func(name any) bool { return name == takesItsPods }), takesItsPods))
		}
		metadata.compute("finalizers")
	}
}
