package fieldpath

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A filter or a descent runs inside a library, where nothing can stop it. These limits keep one from filling the memory.
const (
	mostFilterModifiers = 3
	mostDescents        = 2
	// mostMatches bounds the steps that Read takes itself, each of which can multiply the matches of the one before.
	mostMatches = 100_000
)

func checkGjsonFilter(condition string) error {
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

func checkDescents(expression string) error {
	if strings.Count(regexp.MustCompile(`==\s*"[^"]*"\)`).ReplaceAllString(expression, ""), "..") > mostDescents {
		return fmt.Errorf("it can descend with .. at most %d times", mostDescents)
	}
	return nil
}
