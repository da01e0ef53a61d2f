// Package encode spells values that always encode, such as strings and what was read from JSON.
package encode

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// JSON is the value's, with its members sorted.
func JSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// List is JSON that is never null.
func List(items []string) string { return JSON(append([]string{}, items...)) }

// Hash tells texts apart in a few characters.
func Hash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
