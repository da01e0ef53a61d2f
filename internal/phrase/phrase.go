// Package phrase fits text from outside the program into a message.
package phrase

import (
	"regexp"
	"strings"
	"unicode"
)

// OneLine makes text from the cluster fit a line of a message: short, and with no control character.
func OneLine(text string) string {
	const most = 400
	if strings.Contains(text, "\x1b") {
		// A terminal's colours, cursor moves and titles.
		text = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))`).ReplaceAllString(text, "")
	}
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

// WithoutPasswords removes the user and password from a URL. It cuts up to the last @, since a password may hold anything.
func WithoutPasswords(text string) string {
	at := strings.LastIndexByte(text, '@')
	if scheme := strings.Index(text[:max(at, 0)], "://"); scheme >= 0 {
		return text[:scheme+len("://")] + text[at+1:]
	}
	return text[at+1:]
}
