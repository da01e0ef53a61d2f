package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kubestatus/kubestatus/external/protocol"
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
	case form == "condition" && argument != "":
		addToList(values, protocol.KeyCondition, argument)
	case form == "jsonpath" && argument != "":
		path, wanted := splitAtComparison(argument)
		values[protocol.PrefixField+name] = strings.Trim(path, "'")
		if wanted != "" {
			values[protocol.PrefixMatch+name] = "^" + regexp.QuoteMeta(strings.Trim(wanted, `'"`)) + "$"
		}
	default:
		return fmt.Errorf("--for=%s is not create, condition=TYPE[=STATUS] or jsonpath=PATH[=VALUE]", awaited)
	}
	return nil
}

// splitAtComparison cuts at the first "=" that is outside all brackets, where a filter's would be.
func splitAtComparison(text string) (path, wanted string) {
	depth := 0
	for i, r := range text {
		switch {
		case strings.ContainsRune("{[(", r):
			depth++
		case strings.ContainsRune("}])", r):
			depth--
		case r == '=' && depth == 0:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
