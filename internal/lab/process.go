package lab

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// wrapperScript runs a server until its own stdin closes, which happens however this process ends, even by SIGKILL.
const wrapperScript = `trap '' INT TERM HUP; exec 3<&0
"$@" </dev/null 3<&- & server=$!
{ read -r _ <&3; kill -9 $server; } & watcher=$!
wait $server; kill -9 $watcher`

// process is a server that cannot outlive this process.
type process struct {
	name, log string
	stdin     io.WriteCloser
	ended     chan struct{}
}

func newProcess(logDir, name string) *process {
	return &process{name: name, log: filepath.Join(logDir, name+".log"), ended: make(chan struct{})}
}

func spawn(dir, program string, env []string, args ...string) (*process, error) {
	p := newProcess(dir, filepath.Base(program))
	return p, p.run(dir, append(os.Environ(), env...), program, args...)
}

// run starts the server with env as its whole environment.
func (p *process) run(dir string, env []string, program string, args ...string) error {
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	command := exec.Command("sh", append([]string{"-c", wrapperScript, p.name, program}, args...)...)
	command.Dir, command.Stdout, command.Stderr, command.Env = dir, log, log, env
	return p.start(command)
}

func spawnTool(dir, name string, env []string, args ...string) (*process, error) {
	program, err := Tool(name)
	if err != nil {
		return nil, err
	}
	return spawn(dir, program, env, args...)
}

func (p *process) start(command *exec.Cmd) (err error) {
	if p.stdin, err = command.StdinPipe(); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	go func() {
		_ = command.Wait()
		close(p.ended)
	}()
	return nil
}

func (p *process) stop() {
	_ = p.stdin.Close()
	<-p.ended
}

// await polls until the server is ready. If it never is, it stops it and returns the end of its log.
func (p *process) await(ctx context.Context, ready func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for !ready() {
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-p.ended:
		case <-ctx.Done():
		}
		p.stop()
		log, _ := os.ReadFile(p.log)
		return fmt.Errorf("%s did not become ready:\n%s", p.name, log[max(len(log)-2000, 0):])
	}
	return nil
}

func (p *process) hasLogged(text string) bool {
	log, _ := os.ReadFile(p.log)
	return bytes.Contains(log, []byte(text))
}

func listening(address string) bool {
	connection, err := net.Dial("tcp", address)
	return err == nil && connection.Close() == nil
}

// startDirCleanup removes the lab's folder if this process ends without Stop.
func (l *Lab) startDirCleanup(context.Context) error {
	cleanup := &process{ended: make(chan struct{})}
	script := `trap '' INT TERM HUP; read -r _ || { sleep 1; rm -rf "$0"; }`
	if err := cleanup.start(exec.Command("sh", "-c", script, l.Dir)); err != nil {
		return err
	}
	l.stops = append(l.stops, func() {
		_, _ = io.WriteString(cleanup.stdin, "\n")
		cleanup.stop()
	})
	return nil
}

// FreePort returns a loopback port on which nothing listens.
func FreePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}
