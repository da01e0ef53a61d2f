package phrase

import (
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestOneLine(t *testing.T) {
	labtest.Equal(t, "breaks and escapes", OneLine(" a\r\n\tb\x1b[2Jc "), "a bc")
	labtest.Equal(t, "a cut through a character", OneLine("a"+strings.Repeat("é", 300)), "a"+strings.Repeat("é", 199)+"...")
}

func TestListOf(t *testing.T) {
	labtest.Equal(t, "a few", ListOf([]string{"a", "b"}), "a, b")
	labtest.Equal(t, "many", ListOf(strings.Split("abcdefghi", "")), "a, b, c, d, e, f, g, h and more")
}

func TestWithoutPasswords(t *testing.T) {
	labtest.Equal(t, "a URL", WithoutPasswords("https://user:hunter 2\"@3@example.com/x"), "https://example.com/x")
}
