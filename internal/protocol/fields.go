package protocol

import (
	"errors"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// pathPrefixes start the keys that give a field its path.
var pathPrefixes = []string{PrefixField, PrefixSecret, PrefixBinarySecret}

// FieldOf returns the name of the field or secret whose path the key gives, or "".
func FieldOf(key string) string {
	if prefix, name, _ := strings.Cut(key, "."); slices.Contains(pathPrefixes, prefix+".") {
		return name
	}
	return ""
}

// PathKey returns the first key among the values that gives that field or secret its path, or "".
func PathKey(values map[string]string, name string) string {
	keys := lists.Map(pathPrefixes, func(prefix string) string { return prefix + name })
	return lists.First(lists.Filter(keys, func(key string) bool { return values[key] != "" }))
}

func (p *parser) fields() []Field {
	var names []string
	for _, key := range slices.Sorted(maps.Keys(p.values)) {
		_, name, dotted := strings.Cut(key, ".")
		switch first := PathKey(p.values, name); {
		case !dotted:
		case first == "":
			p.refuse(shorten(key), "needs %s, the path that it applies to", shorten(PrefixField+name))
		case first == key:
			names = append(names, name)
		case FieldOf(key) != "":
			p.refuse(shorten(first), "is also a %s; a value can be only one of the two", strings.TrimSuffix(key, "."+name))
		}
	}
	if len(names) > MaxFields {
		p.refuse("", "it has %d fields; the limit is %d fields", len(names), MaxFields)
		return nil
	}
	slices.Sort(names)
	return lists.Map(names, func(name string) Field {
		key := PathKey(p.values, name)
		isSecret := key != PrefixField+name
		return Field{
			Name: name, Path: p.value(key).path(), Secret: isSecret, Decoded: key == PrefixSecret+name,
			Match: p.value(PrefixMatch + name).expression(isSecret), Fail: p.value(PrefixFail + name).expression(isSecret),
		}
	})
}

// expression does not quote a secret's, which may spell out its value.
func (v value) expression(secret bool) *regexp.Regexp {
	text := v.text
	if text == "" || v.isTooLong() {
		return nil
	} else if trim(text) == "*" {
		text = ".*"
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	switch wrong, isWrong := errors.AsType[*syntax.Error](err); {
	case isWrong && secret:
		v.refuse("is not an RE2 regular expression: %s", wrong.Code)
	case isWrong:
		v.refuse("%q is not an RE2 regular expression: %s", shorten(text), wrong.Code)
	case expandedSize(tree) > MaxPathBytes:
		// Counted repeats multiply when compiled, so a short text can still take gigabytes.
		v.refuse("is longer than the limit of 4 KiB once its repeats are written out")
	default:
		return regexp.MustCompile(text)
	}
	return nil
}

func (v value) path() string {
	if !v.isTooLong() {
		parsed(v, fieldpath.Parse)
	}
	return v.text
}

func expandedSize(tree *syntax.Regexp) int {
	size := 0
	for _, part := range tree.Sub {
		size += expandedSize(part)
	}
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	return max(size, 1) * max(tree.Min, tree.Max, 1)
}
