package wait

import (
	"context"
	"fmt"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/schema"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// diagnosisLimit bounds all the requests that only explain a failure.
const diagnosisLimit = 2 * time.Second

// diagnose asks the cluster for the likely cause of the last verdict.
func diagnose(ctx context.Context, source Source, verdict status.Verdict) []string {
	ctx, cancel := context.WithTimeout(ctx, diagnosisLimit)
	defer cancel()
	var lines []string
	for _, own := range verdict.HeldUpBy {
		lines = append(lines, lists.Map(diagnose(ctx, source, own), func(line string) string { return explain.About(own, line) })...)
	}
	if verdict.Object != nil && verdict.Object.UID != "" {
		lines = append(podTroubles(ctx, source, verdict, true), lists.Map(source.Events(ctx, *verdict.Object), cluster.Event.String)...)
	} else if verdict.NotFound {
		lines = source.NotFoundHints(ctx)
	}
	if verdict.State == status.Pending {
		lines = append(lines, pathsNotInSchema(ctx, source, source.Kind(), verdict.Absent)...)
	}
	return lines
}

// podTroubles is empty for a verdict that is about no workload, or where pods may not be read.
func podTroubles(ctx context.Context, source Source, verdict status.Verdict, withStarting bool) []string {
	if verdict.PodSelector == "" {
		return nil
	}
	return explain.Pods(source.Pods(ctx, verdict.Object.Namespace, verdict.PodSelector), withStarting)
}

// pathsNotInSchema is no reason to stop waiting on a custom kind, since its CRD may be upgraded in this apply.
func pathsNotInSchema(ctx context.Context, source Source, kind kinds.Kind, paths []fieldpath.Path) (sentences []string) {
	if len(paths) == 0 {
		return nil
	}
	known, ok := schema.BuiltIn(kind)
	if !ok {
		known, ok = source.Schema(ctx, kind)
	}
	for _, path := range paths {
		if mismatch := known.Check(path); ok && mismatch != nil {
			sentences = append(sentences, fmt.Sprintf("The schema of %s lacks %s: %s", kind.Name, path, mismatch))
		}
	}
	return sentences
}
