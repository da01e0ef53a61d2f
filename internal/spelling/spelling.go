// Package spelling compares words as people type them.
package spelling

import (
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"
)

// Fold makes apiVersion, API_VERSION and api-version the same.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || IsBlank(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// IsBlank reports whether r is a space, or an invisible mark that comes with pasted text.
func IsBlank(r rune) bool {
	return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B'
}

// Distance counts the insertions, deletions, substitutions and swaps of neighbours between two words, once they are folded.
func Distance(a, b string) int { return edlib.OSADamerauLevenshteinDistance(Fold(a), Fold(b)) }

// Nearest returns the candidate that word is most likely a misspelling of, or "" if none is close.
func Nearest(word string, candidates []string) string {
	nearest, least := "", len(Fold(word))/3+2
	for _, candidate := range candidates {
		// The first test spares a very long word the second.
		if len(word) < 2*len(candidate)+8 && Distance(word, candidate) < least {
			nearest, least = candidate, Distance(word, candidate)
		}
	}
	return nearest
}
