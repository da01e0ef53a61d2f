package objects

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Options is kube.ObjectOptions.
type Options struct {
	Skip, Forget, NoWait bool
	ComputedFields       []string
	SeeDrift             bool
}

// Entry is an object of a Set, with the options of every key that matches it.
type Entry struct {
	manifest.Found
	Options
	// ID is made of its identity, and is part of addresses in users' state.
	ID string
}

// Set is the objects of some files and of a text, in their order. The zero Set finds nothing, and reports nothing.
type Set struct {
	Entries []Entry
	owner   constructs.Construct
	// isWhole is false if a mistake has cost an object.
	isWhole bool
}

// Read puts each object in its namespace, and leaves out those that are skipped. It reports its mistakes as owner's.
func Read(owner constructs.Construct, files []string, text, namespace string, clusterScoped []string, options map[string]Options) Set {
	found, err := manifest.ReadAll(files, text)
	synth.Report(owner, err)
	s, where := Set{owner: owner, isWhole: err == nil}, map[string]string{}
	for _, each := range found {
		each.PlaceAmong(found, strings.TrimSpace(namespace), clusterScoped)
		parts := []string{each.Text("kind"), each.Namespace(), each.Name(), manifest.CustomGroup(each.Text("apiVersion"))}
		// A token's own text holds a counter, but what it resolves to does not.
		id := tf.ResolveTokens(owner, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "_"))
		s.Entries = append(s.Entries, Entry{Found: each, ID: id})
	}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		s.addOptions(key, options[key])
	}
	s.Entries = slices.DeleteFunc(s.Entries, func(each Entry) bool {
		switch err := each.CheckName(); {
		case each.Skip:
		case where[each.ID] != "":
			synth.Refuse(owner, each.Where, "%s is also at %s", each.Object, strings.TrimPrefix(where[each.ID], "Files: "))
		case err != nil:
			s.isWhole = false
			synth.Refuse(owner, each.Where, "%v", err)
		default:
			where[each.ID] = each.Where
			synth.Report(owner, each.CheckFields(func(path string) string { return each.Where + ": " + path }))
			return false
		}
		return true
	})
	return s
}

func (s *Set) addOptions(key string, given Options) {
	kind, name, _ := strings.Cut(key, "/")
	prop := "Options[" + strconv.Quote(key) + "]"
	for _, own := range s.matches(prop, kind, name) {
		own.Skip, own.Forget, own.NoWait, own.SeeDrift = own.Skip || given.Skip, own.Forget || given.Forget, own.NoWait || given.NoWait, own.SeeDrift || given.SeeDrift
		own.ComputedFields = append(own.ComputedFields, given.ComputedFields...)
		if own.Skip && own.Forget {
			synth.Refuse(s.owner, prop, "%s has both Skip, which deletes it, and Forget, which keeps it", own.Object)
		}
	}
}

// Find returns the one object that has that kind, and that name or namespace/name. It is nil after a mistake.
func (s *Set) Find(kind, name string) *Entry {
	call := fmt.Sprintf("Object(%q, %q)", strings.TrimSpace(kind), strings.TrimSpace(name))
	// No name would match every one.
	matches := s.matches(call, kind, cmp.Or(name, "?"))
	if len(matches) == 1 {
		return matches[0]
	} else if len(matches) > 1 {
		synth.Refuse(s.owner, call, "matches %s; write namespace/name, or the kind with its group", describe(matches))
	}
	return nil
}

// matches returns the objects of a kind that have that name, unless it is "". If none does, it lists those that were near.
func (s *Set) matches(prop, kind, name string) (named []*Entry) {
	var all, ofKind []*Entry
	isName := func(own string) bool {
		return tf.ResolveTokens(s.owner, own) == tf.ResolveTokens(s.owner, strings.TrimSpace(name))
	}
	for i := range s.Entries {
		each := &s.Entries[i]
		if all = append(all, each); each.IsCalled(strings.TrimSpace(kind)) {
			if ofKind = append(ofKind, each); name == "" || isName(each.Name()) || isName(each.Namespace()+"/"+each.Name()) {
				named = append(named, each)
			}
		}
	}
	if ofKind == nil {
		ofKind = all
	}
	if named == nil && s.isWhole {
		synth.Refuse(s.owner, prop, "matches none of %s", describe(ofKind))
	}
	return named
}

func describe(entries []*Entry) string {
	const most = 10
	names := lists.Map(entries, (*Entry).String)
	if slices.Sort(names); len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(names, ", ")
}
