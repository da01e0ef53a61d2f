package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const (
	// envRunAsProgram makes the test binary the program, so that the race detector covers it too.
	envRunAsProgram = "TEST_RUN_AS_KUBESTATUS"
	ip              = "192.0.2.10"
	nlb             = "k8s-web-0123456789-0123456789abcdef.elb.eu-west-1.amazonaws.com"
	// runLimit is far below the timeout of a query here, so a wait that must end by itself cannot merely time out.
	runLimit = 90 * time.Second
)

func TestMain(m *testing.M) {
	if os.Getenv(envRunAsProgram) != "" {
		main()
	}
	labtest.Main(m)
}

type keys = map[string]string

// setup is a test's namespace, and the environment of its runs.
type setup struct {
	*labtest.Space
	t   *testing.T
	env []string
}

func newSetup(t *testing.T) *setup {
	t.Parallel()
	return setupIn(t, labtest.NewSpace(t))
}

func setupIn(t *testing.T, space *labtest.Space) *setup {
	return &setup{space, t, []string{envRunAsProgram + "=1", "GORACE=atexit_sleep_ms=0", "HOME=" + t.TempDir()}}
}

// with returns the same setup with more variables.
func (s *setup) with(env ...string) *setup {
	return &setup{s.Space, s.t, append(append([]string{}, s.env...), env...)}
}

func (s *setup) file(name, content string) string {
	return labtest.WriteFile(s.t, s.t.TempDir(), name, content)
}

func (s *setup) kubeconfig(server, user string) string {
	return s.file("kubeconfig", s.Lab.KubeconfigText(server, user))
}

// query is for Service web unless more says otherwise.
func (s *setup) query(more keys) string {
	query := keys{"kind": "Service", "name": "web", "namespace": s.Name, "timeout": "5m"}
	maps.Copy(query, more)
	text, err := json.Marshal(query)
	labtest.Must(s.t, err)
	return string(text)
}

func (s *setup) start(more keys) *run { return s.command(s.query(more)) }

func (s *setup) gate(more keys) *run {
	return s.with("KUBESTATUS_QUERY="+s.query(more)).command("", "gate")
}

func (s *setup) command(stdin string, args ...string) *run {
	self, err := os.Executable()
	labtest.Must(s.t, err)
	return s.launch(stdin, self, args...)
}

func (s *setup) launch(stdin, program string, args ...string) *run {
	r := &run{setup: s, ended: make(chan struct{})}
	r.command = s.Lab.Command(s.t.Context(), "", s.env, program, args...)
	r.command.Stdin, r.command.Stdout, r.command.Stderr = strings.NewReader(stdin), &r.stdout, &r.stderr
	// Like Terraform, wait for the pipes however long it takes.
	r.command.WaitDelay = 0
	labtest.Must(s.t, r.command.Start())
	go func() {
		_ = r.command.Wait()
		close(r.ended)
	}()
	return r
}

type lockedBuffer struct {
	mutex  sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.String()
}

// run is one process of the program.
type run struct {
	setup          *setup
	command        *exec.Cmd
	stdout, stderr lockedBuffer
	ended          chan struct{}
}

// until waits for something to be true while the program is still running.
func (r *run) until(what string, holds func() bool) *run {
	r.setup.t.Helper()
	for deadline := time.Now().Add(runLimit); !holds(); {
		select {
		case <-r.ended:
			r.setup.t.Fatalf("it ended before %s:\n%s%s", what, &r.stdout, &r.stderr)
		case <-time.After(50 * time.Millisecond):
		}
		if time.Now().After(deadline) {
			r.setup.t.Fatalf("gave up waiting until %s:\n%s", what, &r.stderr)
		}
	}
	return r
}

// asked waits until the namespace has had that many requests of a verb.
func (r *run) asked(verb string, times int) *run {
	r.setup.t.Helper()
	return r.until("it made a "+verb, func() bool { return strings.Count(strings.Join(r.setup.Requests(), "\n"), verb+" ") >= times })
}

func (r *run) watching() *run { r.setup.t.Helper(); return r.asked("watch", 1) }

func (r *run) says(phrase string) *run {
	r.setup.t.Helper()
	return r.until("it said "+phrase, func() bool { return strings.Contains(r.stderr.String(), phrase) })
}

func (r *run) exits(want int) *run {
	r.setup.t.Helper()
	select {
	case <-r.ended:
	case <-time.After(runLimit):
		r.setup.t.Fatalf("it is still waiting:\n%s", &r.stderr)
	}
	if got := r.command.ProcessState.ExitCode(); got != want || want != exitHeld && r.stdout.String() != "" {
		r.setup.t.Fatalf("exit status %d, not %d:\n%s%s", got, want, &r.stdout, &r.stderr)
	}
	return r
}

func (r *run) returns(want keys) {
	r.setup.t.Helper()
	var result keys
	labtest.Must(r.setup.t, json.Unmarshal([]byte(r.exits(exitHeld).stdout.String()), &result))
	for key, value := range want {
		if got, ok := result[key]; !ok || got != value {
			r.setup.t.Errorf("%s is not %q in %q", key, value, result)
		}
	}
}

func (r *run) returnsIP() { r.setup.t.Helper(); r.returns(keys{"ip": ip}) }

// fails holds the message to testdata/messages/NAME.txt.
func (r *run) fails(name string) { r.setup.t.Helper(); r.exits(exitFailed).prints(name) }

// isRefused is fails for a query that is wrong in itself.
func (r *run) isRefused(name string) { r.setup.t.Helper(); r.exits(exitWrongQuery).prints(name) }

// varying is what differs from run to run, and what stands for it in a golden file.
var varying = [][2]string{
	{`127\.0\.0\.1:\d+`, "127.0.0.1:PORT"},
	{`[^\s"]*/Test\w+/\d+/`, "DIR/"},
	{`\d{4}-[\d-]+T[\d:]+Z`, "TIME"},
	{`\w+ ago\)`, "1s ago)"},
	{`after \w+(, when the wait was interrupted|\.\n$)`, "after 1s$1"},
	{`  Other namespaces that have one: .*space-.*\n`, ""},
}

func (r *run) prints(name string) {
	r.setup.t.Helper()
	message := regexp.MustCompile(r.setup.Name+`\b`).ReplaceAllString(r.stderr.String(), "prod")
	for _, pair := range varying {
		message = regexp.MustCompile(pair[0]).ReplaceAllString(message, pair[1])
	}
	labtest.Golden(r.setup.t, filepath.Join("testdata", "messages", name+".txt"), message)
}
