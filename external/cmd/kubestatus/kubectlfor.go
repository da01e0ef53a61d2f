package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// addKubectlFor translates one --for of "kubectl wait". A jsonpath becomes the field called name.
func addKubectlFor(values map[string]string, awaited, name string) error {
	form, argument, _ := strings.Cut(awaited, "=")
	switch form = strings.ToLower(strings.TrimSpace(form)); {
	case form == "create":
		if values[protocol.KeyAddress] == "" {
			// Awaiting a field that every object has keeps a Service from being awaited for an address.
			values[protocol.PrefixField+protocol.ResultName] = "metadata.name"
		}
	case form == "delete":
		values[protocol.KeyAbsent] = "true"
	case form == "condition" && argument != "":
		addToList(values, protocol.KeyCondition, argument)
	case form == "jsonpath" && argument != "":
		return addJSONPath(values, argument, name)
	default:
		return fmt.Errorf("--for=%s is not create, delete, condition=TYPE[=STATUS] or jsonpath=PATH[=VALUE]", awaited)
	}
	return nil
}

func addJSONPath(values map[string]string, argument, name string) error {
	path, wanted, compares := splitAtComparison(argument)
	path, wanted = strings.Trim(path, "'"), strings.TrimSpace(strings.Trim(wanted, `'"`))
	values[protocol.PrefixField+name] = path
	if !compares {
		return nil
	}
	if wanted == "" {
		return fmt.Errorf("--for=jsonpath=%s needs a value after the last =; leave that out to wait for any value", argument)
	}
	expression := `\s*` + regexp.QuoteMeta(wanted) + `\s*`
	if parsed, err := fieldpath.Parse(path); err == nil && parsed.IsPlural() {
		// kubectl compares a wildcard's one match, which for us is a list of one.
		expression += `|\[(` + regexp.QuoteMeta(encode.Readable(wanted, "")) + "|" + regexp.QuoteMeta(wanted) + `)\]`
	}
	values[protocol.PrefixMatch+name] = "^(" + expression + ")$"
	return nil
}

// splitAtComparison cuts at the first "=" that is outside all brackets, where a filter's would be.
func splitAtComparison(text string) (path, wanted string, found bool) {
	depth := 0
	for i, r := range text {
		switch {
		case strings.ContainsRune("{[(", r):
			depth++
		case strings.ContainsRune("}])", r):
			depth--
		case r == '=' && depth == 0:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}
