package status

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// Object is a Kubernetes object as the API server sent it.
type Object struct {
	JSON        gjson.Result
	Name        string
	Namespace   string
	UID         string
	Terminating bool
}

// NewObject reads an object's identity from its JSON.
func NewObject(document string) Object {
	object := gjson.Parse(document)
	metadata := object.Get("metadata")
	return Object{
		JSON:        object,
		Name:        metadata.Get("name").Str,
		Namespace:   metadata.Get("namespace").Str,
		UID:         metadata.Get("uid").Str,
		Terminating: metadata.Get("deletionTimestamp").Str != "",
	}
}

// OneLine makes text from the cluster fit a line of a message: short, and with no control character.
func OneLine(text string) string {
	const most = 400
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "..."
	}
	return text
}

// ListOf joins the first few items for a message.
func ListOf(items []string) string {
	const most = 8
	if len(items) > most {
		return strings.Join(items[:most], ", ") + " and more"
	}
	return strings.Join(items, ", ")
}
