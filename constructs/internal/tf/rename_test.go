package tf

import (
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestRenameChangesReferencesAndNoText(t *testing.T) {
	addresses := map[Expr]Expr{"a.b": "a.new"}
	for text, want := range map[string]string{
		"a.b é ${a.b.id} ${f(a.b, a.b[0])}":          "a.b é ${a.new.id} ${f(a.new, a.new[0])}",
		`${"a.b ${a.b}"}`:                            `${"a.b ${a.new}"}`,
		"$${a.b} ${data.a.b} ${a.bc} ${a.b-c} a.b\n": "$${a.b} ${data.a.b} ${a.bc} ${a.b-c} a.b\n",
		"\uFEFF${a.b}":                               "\uFEFF${a.new}",
	} {
		labtest.Equal(t, text, Rename(text, addresses), any(want))
	}
	labtest.Equal(t, "an order", Rename(map[string]any{"depends_on": []any{"a.b", "${a.b}"}, "name": "a.b"}, addresses),
		any(map[string]any{"depends_on": []any{"a.new", "${a.new}"}, "name": "a.b"}))
}
