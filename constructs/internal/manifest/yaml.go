package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	goyaml "go.yaml.in/yaml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/yaml"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/encode"
)

// ErrNoDocument is for a text that is nothing but comments.
var ErrNoDocument = errors.New("holds no document")

// FromYAML reads one document as kubectl would.
func FromYAML(text string) (Object, error) {
	switch documents, err := readDocuments(text, dedent); {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return nil, ErrNoDocument
	case len(documents) > 1:
		return nil, fmt.Errorf("holds %d documents; give each a Manifest of its own, or use NewManifests", len(documents))
	default:
		return asObject(documents[0])
	}
}

var pathPattern = regexp.MustCompile(`(?i)^[^\n{]*(\.(ya?ml|json)|[/\\][^\n:]*)$`)

// LooksLikePath reports whether text that should be YAML names a file instead.
func LooksLikePath(text string) bool {
	text = strings.TrimSpace(text)
	return pathPattern.MatchString(text) && !strings.Contains(text, ": ") && text[0] != '#'
}

// document refuses two objects with no --- between them, of which YAML would keep the last.
type document struct{ value any }

// UnmarshalYAML implements goyaml.Unmarshaler.
func (d *document) UnmarshalYAML(decode func(any) error) error {
	var members goyaml.MapSlice
	_ = decode(&members)
	if kinds := slices.DeleteFunc(members, func(member goyaml.MapItem) bool { return member.Key != "kind" }); len(kinds) > 1 {
		return fmt.Errorf("one document has kind twice, as %v and %v; put a line of --- between two objects", kinds[0].Value, kinds[1].Value)
	}
	return decode(&d.value)
}

// documentEnd is a marker after which the parser would want a --- as well.
var documentEnd = regexp.MustCompile(`(?m)^\.\.\.[ \t]*(#.*)?$`)

// readDocuments returns those that hold more than comments. unindent is given the text with one kind of line ending.
func readDocuments(text string, unindent func(string) string) (documents []any, err error) {
	if text, _, err = transform.String(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, err
	}
	text = separateJSON(unindent(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
	text, tokens := hideTokens(documentEnd.ReplaceAllString(text, "---"))
	for decoder := goyaml.NewDecoder(strings.NewReader(text)); ; {
		var each document
		if err = decoder.Decode(&each); errors.Is(err, io.EOF) {
			return documents, nil
		}
		// Kubernetes' own conversion takes only text.
		encoded, _ := goyaml.Marshal(each.value)
		if err == nil {
			encoded, err = yaml.YAMLToJSON(encoded)
		}
		if err == nil {
			each.value, err = encode.FromJSON(tokens.Replace(string(encoded)))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot be read: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		} else if each.value != nil {
			documents = append(documents, each.value)
		}
	}
}

// hideTokens swaps each token for a plain word, since its braces and brackets mean something to YAML.
func hideTokens(text string) (string, *strings.Replacer) {
	stem := "token"
	for strings.Contains(text, stem) {
		stem += "x"
	}
	var pairs []string
	words := map[string]string{}
	text = tf.ReplaceTokens(text, func(token string) string {
		if words[token] == "" {
			words[token] = fmt.Sprintf("%s%dend", stem, len(words))
			pairs = append(pairs, words[token], token)
		}
		return words[token]
	})
	return text, strings.NewReplacer(pairs...)
}

// dedent removes the first line's indentation from every line, as a raw string in Go source has it.
func dedent(text string) string {
	var margin string
	for line := range strings.Lines(text) {
		if content := strings.TrimLeft(line, " \t"); strings.TrimSpace(content) != "" && content[0] != '#' {
			margin = line[:len(line)-len(content)]
			break
		}
	}
	return strings.ReplaceAll("\n"+strings.TrimRight(text, "\t"), "\n"+margin, "\n")[1:]
}

// dedentIfEven leaves a text alone if only some of its documents are indented.
func dedentIfEven(text string) string {
	dedented := dedent(text)
	after := slices.Collect(strings.Lines(dedented))
	for i, line := range slices.Collect(strings.Lines(text))[:len(after)] {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' && line == after[i] {
			return text
		}
	}
	return dedented
}

// separateJSON puts --- between JSON values that follow each other, as jq writes them. It also spells them anew, since
// YAML refuses JSON's escapes for emoji.
func separateJSON(text string) string {
	var values []string
	decoder := json.NewDecoder(strings.NewReader(text))
	for decoder.UseNumber(); ; {
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return strings.Join(values, "\n---\n")
		} else if err != nil {
			return text
		}
		values = append(values, encode.JSON(value))
	}
}
