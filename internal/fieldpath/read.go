package fieldpath

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Mismatch says why a path can never find anything, and what was probably meant.
type Mismatch struct {
	Reason string
	// Meant is "" when nothing comes close.
	Meant string
}

// String gives the reason and the suggestion.
func (m *Mismatch) String() string {
	if m.Meant == "" {
		return m.Reason
	}
	return m.Reason + "; did you mean " + m.Meant + "?"
}

// Read returns the value at the path, which does not exist if it is absent, null, "", [] or {}.
// There is a mismatch when the path steps into a list without an index, or has too many matches.
func (p Path) Read(object gjson.Result) (gjson.Result, *Mismatch) {
	// Each step can multiply the matches of the one before.
	const mostMatches = 100_000
	nodes, plural := []gjson.Result{object}, false
	for i, step := range p.steps {
		if step.gathers && plural {
			nodes, plural = []gjson.Result{join(nodes)}, false
		}
		var next []gjson.Result
		for _, node := range nodes {
			if next = append(next, step.apply(node)...); len(next) > mostMatches {
				return gjson.Result{}, &Mismatch{Reason: fmt.Sprintf("it has more than the limit of %d matches", mostMatches)}
			}
		}
		if len(next) == 0 {
			if step.Kind == Key && len(nodes) > 0 && !slices.ContainsFunc(nodes, isNoList) {
				meant := slices.Insert(slices.Clone(p.steps), i, IndexStep(0))
				return gjson.Result{}, &Mismatch{Format(p.steps[:i]) + " is a list", Format(meant)}
			}
			return gjson.Result{}, nil
		}
		nodes, plural = next, plural || step.plural
	}
	nodes = slices.DeleteFunc(nodes, func(node gjson.Result) bool { return node.Type == gjson.Null })
	switch {
	case !slices.ContainsFunc(nodes, hasContent):
		return gjson.Result{}, nil
	case plural || len(nodes) > 1:
		return join(nodes), nil
	}
	return nodes[0], nil
}

func (s Step) apply(node gjson.Result) []gjson.Result {
	switch {
	case s.take != nil:
		return s.take(node)
	case s.Kind == Key:
		return member(node, s.Name)
	case s.dotted && node.IsObject():
		return member(node, strconv.Itoa(s.index))
	}
	list, index := elements(node), s.index
	if index < 0 {
		index += len(list)
	}
	if index < 0 || index >= len(list) {
		return nil
	}
	return list[index : index+1]
}

func member(node gjson.Result, name string) []gjson.Result {
	if value := node.Get(gjson.Escape(name)); node.IsObject() && value.Exists() {
		return []gjson.Result{value}
	}
	return nil
}

func isNoList(node gjson.Result) bool { return !node.IsArray() }

func hasContent(node gjson.Result) bool {
	if node.Type == gjson.JSON {
		return strings.Trim(node.Raw[1:], " \t\r\n") != "]" && strings.Trim(node.Raw[1:], " \t\r\n") != "}"
	}
	return node.Type != gjson.String || node.Str != ""
}

func join(nodes []gjson.Result) gjson.Result {
	return gjson.Parse("[" + strings.Join(lists.Map(nodes, func(node gjson.Result) string { return node.Raw }), ",") + "]")
}

// Text returns a string as it is, a number or boolean as its exact JSON text, and a list or object as compact JSON
// with sorted members.
func Text(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	if value.Type == gjson.JSON {
		if decoded, err := encode.FromJSON(value.Raw); err == nil {
			return encode.Readable(decoded, "")
		}
	}
	return value.Raw
}
