package manifest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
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
	// line is where it starts, from 1.
	line  int
	text  string
	value any
}

// documentEnd is a marker that Kubernetes' reader does not split at, and after which the YAML parser reads nothing.
var documentEnd = regexp.MustCompile(`(?m)^\.\.\.[ \t]*(#.*)?$`)

func readDocuments(text string) ([]document, error) {
	text, tokens := hideTokens(documentEnd.ReplaceAllString(text, "---"))
	var documents []document
	for reader, offset := kubeyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(text))), 0; ; {
		source, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, fmt.Errorf("cannot be read: %w", err)
		}
		own := strings.TrimSuffix(string(source), "\n")
		offset += max(0, strings.Index(text[offset:], own))
		linesBefore := strings.Count(text[:offset], "\n")
		offset = min(offset+len(own), len(text))
		// With those lines in front, the parser's errors count from the top of the text.
		encoded, err := yaml.YAMLToJSON(append([]byte(strings.Repeat("\n", linesBefore)), source...))
		if err != nil {
			return nil, fmt.Errorf("cannot be read: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		}
		value, err := decode([]byte(tokens.Replace(string(encoded))))
		if err != nil {
			return nil, err
		}
		if value != nil {
			documents = append(documents, document{linesBefore + 1, own, value})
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
