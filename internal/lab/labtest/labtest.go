// Package labtest lets the tests of one package share a lab, each in a namespace of its own.
package labtest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
)

var (
	started *lab.Lab
	shared  = sync.OnceValues(func() (l *lab.Lab, err error) {
		if started, err = lab.Start(context.Background()); err != nil {
			return nil, err
		}
		return started, errors.Join(
			started.InstallGatewayAPI(context.Background()),
			started.Install(lab.ServiceAttachment, serviceAttachmentSchema),
			started.Install(lab.Widget, ""),
		)
	})
	namespaces atomic.Int64
)

// Main runs the tests, then stops the lab if any of them started it. Call it from TestMain.
func Main(m interface{ Run() int }) {
	code := m.Run()
	if started != nil {
		started.Stop()
	}
	os.Exit(code)
}

// SkipIfShort skips a test that needs more than Go, when -short is set. Each helper that starts a lab calls it.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the programs in .tools, and -short is set")
	}
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WriteFile writes a file that only its owner can use, with its folders, and returns its path.
func WriteFile(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(t, os.WriteFile(path, []byte(content), 0o700))
	return path
}

// ReadFile returns a file of the checkout.
func ReadFile(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(lab.Root(), name))
	Must(t, err)
	return string(content)
}

// Space is a test's own namespace.
type Space struct {
	Lab  *lab.Lab
	Name string
	t    testing.TB
}

// NewSpace makes a namespace in the shared lab, which it starts if need be.
func NewSpace(t testing.TB) *Space {
	t.Helper()
	SkipIfShort(t)
	l, err := shared()
	Must(t, err)
	return NewSpaceIn(t, l)
}

// NewSpaceIn makes a namespace in a lab.
func NewSpaceIn(t testing.TB, l *lab.Lab) *Space {
	t.Helper()
	s := &Space{l, fmt.Sprintf("space-%d", namespaces.Add(1)), t}
	s.Call(http.MethodPost, "/api/v1/namespaces", fmt.Sprintf(`{"metadata": {"name": %q}}`, s.Name))
	return s
}

// NewLab starts a lab for one test, which may disturb it.
func NewLab(t testing.TB) *lab.Lab {
	t.Helper()
	SkipIfShort(t)
	l, err := lab.Start(t.Context())
	Must(t, err)
	t.Cleanup(l.Stop)
	return l
}

// Call is Lab.Call that must succeed.
func (s *Space) Call(method, path string, body any) gjson.Result {
	s.t.Helper()
	reply, err := s.Lab.Call(method, path, body)
	Must(s.t, err)
	return reply
}

// Balance runs the stand-in controller until stop is called or the test ends.
func (s *Space) Balance(outcome lab.Outcome) (stop func()) {
	stop = s.Lab.Balance(s.Name, outcome)
	s.t.Cleanup(stop)
	return stop
}

// Requests lists the requests made in the namespace by anyone but the test itself.
func (s *Space) Requests() []string {
	s.t.Helper()
	requests, err := s.Lab.Requests("", s.Name)
	Must(s.t, err)
	return requests
}

// Lookup returns the sorted values of a DNS record.
func Lookup(t testing.TB, server lab.NameServer, name, recordType string) []string {
	t.Helper()
	values, err := server.Lookup(name, recordType)
	Must(t, err)
	return values
}

// serviceAttachmentSchema types the fields that the tests set, since kubernetes_manifest replaces an object that has no
// schema at every edit. It also refuses a misspelled field, as the real CRD would.
const serviceAttachmentSchema = `{"type": "object", "properties": {
	"spec": {"type": "object", "properties": {
		"connectionPreference": {"type": "string"},
		"natSubnets": {"type": "array", "items": {"type": "string"}},
		"resourceRef": {"type": "object", "properties": {"kind": {"type": "string"}, "name": {"type": "string"}}}}},
	"status": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}`
