package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// login is a credential plugin that counts its runs in a file.
type login struct{ exec, file string }

func (b *bench) newLogin(name string, seconds int) login {
	const version = "client.authentication.k8s.io/v1"
	file := filepath.Join(b.lab.Dir, name+"-logins")
	settings, _ := json.Marshal(protocol.Exec{APIVersion: version, Command: "sh", Args: []string{"-c",
		`echo >>"$0"; sleep $1; echo '{"apiVersion": "` + version + `", "kind": "ExecCredential", "status": {"token": "` + lab.Subject + `"}}'`, file, fmt.Sprint(seconds)}})
	return login{string(settings), file}
}

// takeCount returns the runs since it was last called.
func (l login) takeCount() int {
	lines, _ := os.ReadFile(l.file)
	_ = os.Remove(l.file)
	return len(lines)
}

// measureSteadyPlan counts what a plan that changes nothing costs the cluster and the login.
func (b *bench) measureSteadyPlan() error {
	const namespace, modules = "steady", 20
	login := b.newLogin(namespace, 1)
	dir, err := b.project(namespace, fmt.Sprintf(`module "web" {
  count     = %d
  source    = "ROOT/modules/status"
  kind      = "Service"
  namespace = "NAMESPACE"
  name      = "web-${count.index}"
  cluster   = { host = %q, insecure = true, exec = %s }
}`, modules, b.lab.URL, login.exec))
	if err = errors.Join(err, b.services(namespace, names(modules)...)); err != nil {
		return err
	}
	defer b.lab.Balance(namespace, lab.Outcome{Addresses: []string{address}})()
	terraform := func(args ...string) error {
		command := b.command(dir, "terraform", args...)
		command.Env = append(command.Env, "KUBE_CONFIG_PATH=")
		_, err := lab.Output(command)
		return err
	}
	if err := terraform("apply", "-auto-approve"); err != nil {
		return err
	}
	login.takeCount()
	before := b.requests()
	if err := terraform("plan", "-detailed-exitcode"); err != nil {
		return err
	}
	logins, made := login.takeCount(), b.requests()-before
	b.check("Logins and requests, a steady plan of 20 modules", fmt.Sprintf("%d and %d", logins, made), "", "", "20 and 20", logins == modules && made == modules)
	return nil
}

// measureLateCRD waits 20 s for a kind on a cluster that has 300 others.
func (b *bench) measureLateCRD() error {
	const namespace, others, delay = "late", 300, 20 * time.Second
	if err := inParallel(0, others, func(i int) error {
		return b.lab.Install(lab.Kind{APIVersion: fmt.Sprintf("group-%d.example.com/v1", i), Name: "Other", Plural: "others"}, "")
	}); err != nil {
		return err
	}
	b.sleep(5 * time.Second)
	late := lab.Kind{APIVersion: "late.example.com/v1", Name: "Late", Plural: "lates"}
	wait := b.query(namespace, fmt.Sprintf(`"kind": "Late", "api_version": %q, "name": "web"`, late.APIVersion))
	if err := errors.Join(b.namespace(namespace), wait.Start()); err != nil {
		return err
	}
	// The tenth of a second puts the CRD just after a poll, which is the worst moment.
	b.sleep(delay + 100*time.Millisecond)
	read, start := bytesRead(wait), time.Now()
	// The lag ends at the watch, not at the exit: the server holds a new kind's first objects for two seconds.
	err := errors.Join(b.lab.Install(late, ""), b.await("the watch", func() bool { return b.watches(namespace) > 0 }))
	lag := time.Since(start)
	_, createErr := b.lab.Call(http.MethodPost, late.Collection(namespace), fmt.Sprintf(`{"apiVersion": %q, "kind": "Late", "metadata": {"name": "web"}}`, late.APIVersion))
	if err = errors.Join(err, createErr, wait.Wait()); err != nil {
		return err
	}
	b.check("Read in 20 s of waiting for a CRD among 300", amount{float64(read) / 1e3, "KB"}, "", "", "under 240 KB", read < 240e3)
	b.check("From installing that CRD to watching its kind", milliseconds(lag), "", "", "under 2000 ms", lag < 2*time.Second)
	return nil
}

// bytesRead is all that a running process has read, from sockets and files.
func bytesRead(command *exec.Cmd) (count int64) {
	counters, _ := os.ReadFile(fmt.Sprintf("/proc/%d/io", command.Process.Pid))
	_, _ = fmt.Sscan(strings.TrimPrefix(string(counters), "rchar:"), &count)
	return count
}
