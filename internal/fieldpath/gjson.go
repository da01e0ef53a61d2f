package fieldpath

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/match"
)

var (
	everyElement = Step{Kind: Each, Name: "[*]", plural: true, take: func(node gjson.Result) []gjson.Result {
		return append(elements(node), members(node, "*")...)
	}}
	count = Step{Kind: Each, Name: ".#", take: func(node gjson.Result) []gjson.Result {
		if !node.IsArray() {
			return nil
		}
		return []gjson.Result{node.Get("#")}
	}}
)

func elements(node gjson.Result) []gjson.Result {
	if !node.IsArray() {
		return nil
	}
	return node.Array()
}

func members(node gjson.Result, pattern string) (found []gjson.Result) {
	const mostComplexity = 10000
	for name, value := range node.All() {
		if matched, _ := match.MatchLimit(name.Str, pattern, mostComplexity); matched && node.IsObject() {
			found = append(found, value)
		}
	}
	return found
}

func gjsonPattern(pattern string) Step {
	return Step{Kind: Opaque, Name: "." + pattern, take: func(node gjson.Result) []gjson.Result {
		return members(node, pattern)
	}}
}

// gjsonFilter asks for every match, where gjson would pick the first of several without a word.
func gjsonFilter(condition string, plural bool) (Step, error) {
	if strings.TrimSpace(condition) == "" {
		return Step{}, errors.New("#() has no condition")
	}
	if quote := strings.IndexAny(condition, `"'`); quote >= 0 && condition[quote] == '\'' {
		return Step{}, fmt.Errorf("#(%s) needs double quotes", condition)
	}
	if err := checkGjsonFilter(condition); err != nil {
		return Step{}, err
	}
	query := "#(" + condition + ")#"
	step := Step{Kind: Each, Name: "." + query, plural: plural, take: func(node gjson.Result) []gjson.Result {
		if !node.IsArray() {
			return nil
		}
		return elements(node.Get(query))
	}}
	if !plural {
		step.Name = strings.TrimSuffix(step.Name, "#")
	}
	return step, nil
}

func gjsonModifier(written string) (Step, error) {
	if !gjson.ModifierExists(written[1:], nil) {
		return Step{}, fmt.Errorf(`%s is not a gjson modifier; a name that starts with @ is written ["%[1]s"]`, written)
	}
	return Step{Kind: Opaque, Name: "." + written, take: func(node gjson.Result) []gjson.Result {
		// Each @tostr doubles the escapes, so a chain of them would fill the memory.
		const mostBytes = 16 << 20
		if value := node.Get(written); len(value.Raw) < mostBytes && gjson.Valid(value.Raw) {
			return []gjson.Result{value}
		}
		return nil
	}}, nil
}

// A filter runs inside gjson, where nothing can stop it. These limits keep one from filling the memory.
func checkGjsonFilter(condition string) error {
	const mostFilterModifiers = 3
	path := filterPath(condition)
	if regexp.MustCompile(`(^|[.|(])\s*[\[{]`).MatchString(path) {
		return errors.New("a filter cannot hold a multipath")
	}
	if strings.Count(path, "@") > mostFilterModifiers {
		return fmt.Errorf("a filter can hold at most %d modifiers", mostFilterModifiers)
	}
	return nil
}

// filterPath returns what gjson will take for a path, and not for the value to compare: all before the first operator
// outside brackets. Where a quote or an escape makes that hard to tell, it returns everything.
func filterPath(condition string) string {
	depth := 0
	for i, r := range condition {
		switch {
		case r == '"' || r == '\\':
			return condition
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case depth == 0 && strings.ContainsRune("!=<>%", r):
			return condition[:i]
		}
	}
	return condition
}
