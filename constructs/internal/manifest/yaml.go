package manifest

import (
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
)

var errNoDocument = errors.New("holds no document")

// ValuesFromYAML is FromYAML for a chart's values, which may be nothing but comments.
func ValuesFromYAML(text string) (Object, error) {
	values, err := FromYAML(text)
	if errors.Is(err, errNoDocument) {
		return nil, nil
	}
	return values, err
}

// FromYAML reads one document as kubectl would.
func FromYAML(text string) (Object, error) {
	text, err := plainText(text)
	if err != nil {
		return nil, err
	}
	documents, err := readDocuments(dedent(text))
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return nil, errNoDocument
	case len(documents) > 1:
		return nil, fmt.Errorf("holds %d documents; give each a Manifest of its own, or use NewManifests", len(documents))
	}
	return asObject(documents[0].value)
}

// plainText has no byte order mark, and one kind of line ending.
func plainText(text string) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), text)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

var pathPattern = regexp.MustCompile(`(?i)^[^\n{]*(\.(ya?ml|json)|[/\\][^\n:]*)$`)

// LooksLikePath reports whether text that should be YAML names a file instead.
func LooksLikePath(text string) bool {
	text = strings.TrimSpace(text)
	return pathPattern.MatchString(text) && !strings.Contains(text, ": ") && text[0] != '#'
}

// document is one that holds more than comments.
type document struct {
	value any
	// hasTwoKinds means that the --- between two objects is missing. YAML would keep the last of them.
	hasTwoKinds bool
}

// UnmarshalYAML implements goyaml.Unmarshaler.
func (d *document) UnmarshalYAML(decode func(any) error) error {
	var members goyaml.MapSlice
	_ = decode(&members)
	d.hasTwoKinds = len(slices.DeleteFunc(members, func(member goyaml.MapItem) bool { return member.Key != "kind" })) > 1
	return decode(&d.value)
}

// documentEnd is a marker after which the parser would want a --- as well.
var documentEnd = regexp.MustCompile(`(?m)^\.\.\.[ \t]*(#.*)?$`)

func readDocuments(text string) ([]document, error) {
	text, tokens := hideTokens(documentEnd.ReplaceAllString(text, "---"))
	var documents []document
	for decoder := goyaml.NewDecoder(strings.NewReader(text)); ; {
		var each document
		err := decoder.Decode(&each)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		// Kubernetes' own conversion takes only text.
		var encoded []byte
		if err == nil {
			encoded, err = goyaml.Marshal(each.value)
		}
		if err == nil {
			encoded, err = yaml.YAMLToJSON(encoded)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot be read: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if each.value, err = decode([]byte(tokens.Replace(string(encoded)))); err != nil {
			return nil, err
		} else if each.value != nil {
			documents = append(documents, each)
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
	var dedented strings.Builder
	for line := range strings.Lines(strings.TrimRight(text, "\t")) {
		dedented.WriteString(strings.TrimPrefix(line, margin))
	}
	return dedented.String()
}
