package protocol

import (
	"errors"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/internal/fieldpath"
)

func (p *parser) fields() []Field {
	var names []string
	for _, key := range slices.Sorted(maps.Keys(p.values)) {
		prefix, name, dotted := strings.Cut(key, ".")
		switch {
		case !dotted:
		case prefix+"." == PrefixSecret && p.values[PrefixField+name] != "":
			p.refuse(shorten(PrefixField+name), "is also a secret; a value can be only one of the two")
		case prefix+"." == PrefixField, prefix+"." == PrefixSecret:
			names = append(names, name)
		case p.values[PrefixField+name]+p.values[PrefixSecret+name] == "":
			p.refuse(shorten(key), "needs %s, the path that it applies to", shorten(PrefixField+name))
		}
	}
	if len(names) > MaxFields {
		p.refuse("", "it has %d fields; the limit is %d fields", len(names), MaxFields)
		return nil
	}
	var fields []Field
	slices.Sort(names)
	for _, name := range names {
		prefix := PrefixField
		if p.values[PrefixSecret+name] != "" {
			prefix = PrefixSecret
		}
		fields = append(fields, Field{
			Name:   name,
			Path:   p.value(prefix + name).path(),
			Secret: prefix == PrefixSecret,
			Match:  p.value(PrefixMatch + name).expression(prefix == PrefixSecret),
			Fail:   p.value(PrefixFail + name).expression(prefix == PrefixSecret),
		})
	}
	return fields
}

// expression does not quote a secret's, which may spell out its value.
func (v value) expression(secret bool) *regexp.Regexp {
	text := v.text
	switch {
	case text == "":
		return nil
	case trim(text) == "*":
		text = ".*"
	case len(text) > MaxPathBytes:
		v.refuse("is longer than the limit of 4 KiB")
		return nil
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
	if len(v.text) > MaxPathBytes {
		v.refuse("is longer than the limit of 4 KiB")
	} else if _, err := fieldpath.Parse(v.text); err != nil && v.text != "" {
		v.refuse("%v", err)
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
