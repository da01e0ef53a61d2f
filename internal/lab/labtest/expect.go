package labtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Updating reports whether UPDATE_GOLDEN is set, to rewrite golden files rather than check them.
func Updating() bool { return os.Getenv("UPDATE_GOLDEN") != "" }

// Golden holds got to the content of a file.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if Updating() {
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	Must(t, err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-want +got); UPDATE_GOLDEN=1 rewrites it:\n%s", path, diff)
	}
}

// Equal fails the test unless got equals want. Empty and nil are the same.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Contains fails the test unless text has every one of the phrases, however its lines are wrapped.
func Contains(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(unwrapped(text), unwrapped(phrase)) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

// Lacks fails the test if text has any of the phrases.
func Lacks(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(unwrapped(text), unwrapped(phrase)) {
			t.Errorf("%q must not be in:\n%s", phrase, text)
		}
	}
}

func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }
