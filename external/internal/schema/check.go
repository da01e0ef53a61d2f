package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/spelling"
)

// Check returns nil unless the schema rules the path out.
func (s Schema) Check(path fieldpath.Path) *fieldpath.Mismatch {
	w := walk{schema: s, at: rootName(s.kind), rest: path.Steps()}
	for len(w.rest) > 0 && w.at != anything && w.rest[0].Kind != fieldpath.Opaque && !w.unfixable {
		w.advance()
	}
	if w.reason == "" {
		return nil
	}
	mismatch := &fieldpath.Mismatch{Reason: w.reason}
	if !w.unfixable {
		mismatch.Meant = fieldpath.Format(append(w.taken, w.rest...))
	}
	return mismatch
}

// walk follows a path through a schema, and corrects each step that does not fit.
type walk struct {
	schema      Schema
	at          string
	taken, rest []fieldpath.Step
	// reason is the first mismatch, and unfixable is set by one that cannot be corrected.
	reason    string
	unfixable bool
}

func (w *walk) advance() {
	step := w.rest[0]
	switch {
	case w.at == plainValue:
		w.mismatch("is a plain value")
		w.rest = nil
	case strings.HasPrefix(w.at, listOf):
		if step.Kind == fieldpath.Key {
			w.mismatch("is a list")
			w.rest = slices.Concat([]fieldpath.Step{fieldpath.IndexStep(0)}, w.rest)
		}
		w.take(w.rest[0], w.at[1:])
	case step.Kind == fieldpath.Each && step.TakesMember():
		w.at = anything
	case strings.HasPrefix(w.at, mapOf) && step.TakesMember():
		w.enterMap(step)
	case step.Kind != fieldpath.Key:
		w.mismatch("is not a list")
		w.rest = w.rest[1:]
	default:
		w.enterObject(step.Name)
	}
}

// enterMap takes annotations.example.com/name to mean one annotation.
func (w *walk) enterMap(step fieldpath.Step) {
	parts := lists.Map(w.rest, func(next fieldpath.Step) string { return next.Name })
	areNames := !slices.ContainsFunc(w.rest, func(next fieldpath.Step) bool { return next.Kind != fieldpath.Key })
	if w.at == mapOf+plainValue && len(parts) > 1 && areNames {
		w.mismatch("holds plain values, so a name with dots needs brackets")
		step, w.rest = fieldpath.KeyStep(strings.Join(parts, ".")), w.rest[:1]
	}
	w.take(step, w.at[1:])
}

func (w *walk) enterObject(name string) {
	fields := w.schema.fields(w.at)
	if field := fields.Get(gjson.Escape(name)); field.Exists() {
		w.take(w.rest[0], field.Str)
		return
	}
	known := lists.Map(fields.Get("@keys").Array(), gjson.Result.String)
	lacks := fmt.Sprintf("has no field %q", name)
	if len(w.taken) == 0 && len(w.rest) > 1 && (name == "object" || name == "manifest") {
		w.mismatch(lacks)
		w.rest = w.rest[1:]
		return
	}
	// A forgotten parent, such as status, is likelier than a misspelling.
	for _, parent := range slices.Backward(known) {
		parentType := fields.Get(gjson.Escape(parent)).Str
		if w.schema.fields(parentType).Get(gjson.Escape(name)).Exists() {
			w.mismatch(lacks)
			w.taken, w.at = append(w.taken, fieldpath.KeyStep(parent)), parentType
			return
		}
	}
	nearest := spelling.Nearest(name, known)
	if w.unfixable = nearest == ""; w.unfixable {
		w.mismatch(lacks + "; it has " + strings.Join(known, ", "))
		return
	}
	w.mismatch(lacks)
	w.take(fieldpath.KeyStep(nearest), fields.Get(gjson.Escape(nearest)).Str)
}

func (w *walk) take(step fieldpath.Step, into string) {
	w.taken, w.rest, w.at = append(w.taken, step), w.rest[1:], into
}

func (w *walk) mismatch(predicate string) {
	w.reason = cmp.Or(w.reason, cmp.Or(fieldpath.Format(w.taken), w.schema.kind.Name)+" "+predicate)
}
