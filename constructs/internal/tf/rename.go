package tf

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Rename changes each reference to an address, anywhere in a part of a configuration. Text that only reads like one stays.
func Rename(value any, addresses map[Expr]Expr) any {
	return rename(value, addresses, hclsyntax.LexTemplate)
}

type lexer func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// unquoted are the attributes in which an address stands without ${}.
var unquoted = []string{"depends_on", "replace_triggered_by"}

func rename(value any, addresses map[Expr]Expr, lex lexer) any {
	switch value := value.(type) {
	case map[string]any:
		renamed := make(map[string]any, len(value))
		for name, member := range value {
			own := lexer(hclsyntax.LexTemplate)
			if slices.Contains(unquoted, name) {
				own = hclsyntax.LexExpression
			}
			renamed[renameIn(name, addresses, hclsyntax.LexTemplate)] = rename(member, addresses, own)
		}
		return renamed
	case []any:
		for i, item := range value {
			value[i] = rename(item, addresses, lex)
		}
	case string:
		return renameIn(value, addresses, lex)
	}
	return value
}

// RenameExpression is Rename for text that is an expression as a whole.
func RenameExpression(text string, addresses map[Expr]Expr) string {
	return renameIn(text, addresses, hclsyntax.LexExpression)
}

func renameIn(text string, addresses map[Expr]Expr, lex lexer) string {
	if !strings.Contains(text, ".") {
		return text
	}
	// Terraform itself reports what cannot be read.
	tokens, _ := lex([]byte(text), "", hcl.Pos{})
	var renamed strings.Builder
	copied := 0
	for i := 0; i+2 < len(tokens); i++ {
		start, end := tokens[i].Range.Start.Byte, tokens[i+2].Range.End.Byte
		if to, ok := addresses[Expr(text[start:end])]; ok && tokens[i].Type == hclsyntax.TokenIdent && (i == 0 || tokens[i-1].Type != hclsyntax.TokenDot) {
			renamed.WriteString(text[copied:start] + string(to))
			copied = end
		}
	}
	return renamed.String() + text[copied:]
}
