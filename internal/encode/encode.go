// Package encode spells values that always encode, such as strings and what was read from JSON.
package encode

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
)

// JSON is the value's, with its members sorted.
func JSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// Readable is JSON for people, which leaves <, > and & as they are. With no indent it is one line.
func Readable(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

// FromJSON keeps each number as a json.Number, so that it is spelled again as it was written.
func FromJSON(text string) (value any, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// List is JSON that is never null.
func List(items []string) string { return JSON(append([]string{}, items...)) }

// Hash tells texts apart in a few characters.
func Hash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
