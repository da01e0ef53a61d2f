package protocol

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/internal/spelling"
)

const givenTwice = "is given twice, with different values"

// knownKeys maps each key's folded spelling to the key.
var knownKeys = func() map[string]string {
	keys := map[string]string{}
	for _, key := range append(WaitKeys(), CredentialKeys()...) {
		keys[spelling.Fold(key)] = key
	}
	for _, prefix := range FieldPrefixes() {
		keys[spelling.Fold(strings.TrimSuffix(prefix, "."))+"."] = prefix
	}
	return keys
}()

// otherToolsKeys are what other tools call our keys, which no edit distance would find.
var otherToolsKeys = map[string]string{
	"kubeconfig": KeyConfigPath, "context": KeyConfigContext, "server": KeyHost, "ns": KeyNamespace,
	"labels": KeySelector, "labelselector": KeySelector, "resource": KeyKind, "type": KeyKind,
	"field": PrefixField + "NAME", "fields": PrefixField + "NAME", "path": PrefixField + "NAME",
	"jsonpath": PrefixField + "NAME", "secret": PrefixSecret + "NAME", "secrets": PrefixSecret + "NAME",
	"match": PrefixMatch + "NAME", "fail": PrefixFail + "NAME",
}

func trim(text string) string {
	return strings.TrimFunc(text, spelling.IsBlank)
}

// normalize returns the values that are set, and the credentials that are "", under their keys' own spellings.
func (p *parser) normalize(values map[string]string) map[string]string {
	normal := make(map[string]string, len(values))
	for _, typed := range slices.Sorted(maps.Keys(values)) {
		key, known := canonicalKey(typed)
		if !known {
			p.refuse(shorten(typed), "is not a query key%s", suggestKey(typed))
			continue
		}
		value := values[typed]
		// Spaces mean something in a password, in an expression and before YAML.
		keepsSpaces := key == KeyPassword || strings.HasPrefix(key, PrefixMatch) || strings.HasPrefix(key, PrefixFail) || key == KeyConfigRaw && trim(value) != ""
		if !keepsSpaces {
			value = trim(value)
		}
		if value == "" && (normal[key] != "" || !slices.Contains(CredentialKeys(), key)) {
			continue
		}
		if earlier := normal[key]; earlier != "" && earlier != value {
			p.refuse(shorten(key), givenTwice)
		}
		normal[key] = value
	}
	return normal
}

func canonicalKey(typed string) (string, bool) {
	if head, name, dotted := strings.Cut(typed, "."); dotted {
		prefix, known := knownKeys[spelling.Fold(head)+"."]
		return prefix + trim(name), known && trim(name) != ""
	}
	key, known := knownKeys[spelling.Fold(typed)]
	return key, known
}

func suggestKey(typed string) string {
	head, name, _ := strings.Cut(typed, ".")
	nearest := otherToolsKeys[spelling.Fold(head)]
	if name = trim(name); name != "" {
		if nearest = spelling.Nearest(head+".", FieldPrefixes()); nearest == "" {
			nearest = PrefixField
		}
		nearest += shorten(name)
	} else if nearest == "" {
		nearest = spelling.Nearest(typed, append(WaitKeys(), CredentialKeys()...))
	}
	if nearest == "" {
		return "; the keys are " + strings.Join(WaitKeys(), ", ") + ", field.NAME, secret.NAME, match.NAME, fail.NAME and credentials"
	}
	return fmt.Sprintf("; did you mean %s?", nearest)
}

// shorten keeps a hostile or pasted value from flooding a message.
func shorten(text string) string {
	const most = 120
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
