package status

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/fieldpath"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// binaryMark stands for an entry of a Secret that is no text.
const binaryMark = "\uFFFF(binary)"

// isSecret reports whether the kind's values must stay out of messages.
func isSecret(kind kinds.Kind) bool { return kind.Is("", "Secret") }

// decodedObject returns the object, with a Secret's data as text. A path then reads the text in any spelling.
func (j *judgement) decodedObject() gjson.Result {
	data := j.object.JSON.Get("data")
	if !isSecret(j.kind) || !data.IsObject() {
		return j.object.JSON
	}
	texts := map[string]string{}
	for name, encoded := range data.Map() {
		content, err := base64.StdEncoding.DecodeString(encoded.Str)
		if texts[name] = string(content); err != nil || !utf8.Valid(content) {
			texts[name] = binaryMark
		}
	}
	raw := j.object.JSON.Raw
	return gjson.Parse(raw[:data.Index] + encode.JSON(texts) + raw[data.Index+len(data.Raw):])
}

// Recipient is who gets the result. Each can hold less than the one before.
type Recipient int

const (
	// ForShell is the command line.
	ForShell Recipient = iota
	// ForDataSource is Terraform, which rewrites each string in Unicode's composed form.
	ForDataSource
	// ForBlocks is the module and the constructs, whose textdecodebase64 takes U+FFFD for an error.
	ForBlocks
)

// cannotHold says in a clause why a secret would not arrive as it is, or returns "".
func (r Recipient) cannotHold(text string) string {
	switch {
	case strings.Contains(text, binaryMark):
		return "is not UTF-8 text, which is all that Terraform can hold"
	case r >= ForDataSource && !norm.NFC.IsNormalString(text):
		return "is not in Unicode's composed form (NFC), so Terraform would change it"
	case r >= ForBlocks && strings.ContainsRune(text, utf8.RuneError):
		return "holds the replacement character U+FFFD, which Terraform refuses to decode"
	}
	return ""
}

func firstKey(path fieldpath.Path) string {
	if step := path.Steps()[0]; step.Kind == fieldpath.Key {
		return step.Name
	}
	return ""
}

// statusMayBeSecret reports whether a secret's path may lead into the status, which the result must then leave out.
func (r *Rules) statusMayBeSecret() bool {
	return slices.ContainsFunc(r.fields, func(f field) bool { return f.Secret && (firstKey(f.path) == "status" || firstKey(f.path) == "") })
}

// ExposesSecret reports whether the query reads a Secret's data as a plain field, which Terraform then prints.
func (r *Rules) ExposesSecret(kind kinds.Kind) bool {
	return isSecret(kind) && slices.ContainsFunc(r.fields, func(f field) bool { return !f.Secret && firstKey(f.path) == "data" })
}
