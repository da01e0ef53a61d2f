package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
)

// measureProcess times a whole run on an object that is ready, with kubectl's discovery cache warm.
func (b *bench) measureProcess() error {
	const namespace = "ready"
	if err := errors.Join(b.namespace(namespace, "web"), b.lab.Assign(lab.Service, namespace, "web", address)); err != nil {
		return err
	}
	ours := func() *exec.Cmd { return b.query(namespace, webService) }
	kubectl := func() *exec.Cmd {
		return b.command("", "kubectl", "get", "svc/web", "-n", namespace, "-o", "jsonpath={.status.loadBalancer.ingress[0].ip}")
	}
	times, err := medianTimes(101, ours, kubectl)
	if err != nil {
		return err
	}
	b.compare("Whole process, object ready", times[0], "kubectl get", times[1], 4)

	before := b.requests()
	if _, err := lab.Output(ours()); err != nil {
		return err
	}
	made := b.requests() - before
	b.check("Requests, object ready", made, "", "", "1", made == 1)

	info, err := os.Stat(b.program)
	if err == nil {
		b.check("Stripped binary", megabytes(info.Size()), "", "", "under 15 MB", info.Size() < 15e6)
	}
	return err
}

func (b *bench) requests() int {
	all, _ := b.lab.Requests(lab.AllNamespaces)
	return len(all)
}

func (b *bench) watches(namespace string) int {
	requests, _ := b.lab.Requests(namespace)
	return strings.Count(strings.Join(requests, "\n"), "watch ")
}

// measureMemory waits beside kubectl while another Service of the namespace is updated over and over.
func (b *bench) measureMemory() error {
	const namespace, updates = "busy", 10_000
	if err := b.namespace(namespace, "web", "other"); err != nil {
		return err
	}
	kubectl := b.command("", "kubectl", "wait", "svc/web", "-n", namespace, "--for=jsonpath={.status.loadBalancer.ingress[0].ip}", "--timeout=20m")
	if err := b.startWatching(namespace, kubectl); err != nil {
		return err
	}
	requestsBefore, started := b.requests(), time.Now()
	ours := b.query(namespace, webService+`, "timeout": "20m"`)
	if err := b.startWatching(namespace, ours); err != nil {
		return err
	}
	before := peakMemory(ours)
	for i := range updates {
		patch := fmt.Sprintf(`{"metadata": {"annotations": {"update": "%d"}}}`, i)
		if _, err := b.lab.Call(http.MethodPatch, lab.Service.Collection(namespace)+"/other", patch); err != nil || b.ctx.Err() != nil {
			return errors.Join(err, b.ctx.Err())
		}
	}
	after, peer, made := peakMemory(ours), peakMemory(kubectl), b.requests()-requestsBefore
	if err := errors.Join(b.lab.Assign(lab.Service, namespace, "web", address), ours.Wait(), kubectl.Wait()); err != nil {
		return err
	}
	b.check(fmt.Sprintf("Requests, a wait of %s", time.Since(started).Round(time.Second)), made, "", "", "2", made == 2)
	b.compare("Peak memory while waiting", after, "kubectl wait", peer, 3)
	growth := after.value / before.value
	b.check("Peak memory after 10,000 unrelated updates", after, "itself before: "+before.String(), fmt.Sprintf("%.2fx", growth), "flat (5%)", growth < 1.05)
	return nil
}

// startWatching starts the commands, and returns once each has opened a watch.
func (b *bench) startWatching(namespace string, commands ...*exec.Cmd) error {
	before := b.watches(namespace)
	for _, command := range commands {
		if err := command.Start(); err != nil {
			return err
		}
	}
	defer b.sleep(time.Second)
	return b.await("the watches", func() bool { return b.watches(namespace) >= before+len(commands) })
}

// peakMemory is a running process's highest resident set size.
func peakMemory(command *exec.Cmd) amount {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, _ = fmt.Sscan(line, &kibibytes)
	return megabytes(kibibytes << 10)
}

// runForPeakMemory samples the process until it exits. The kernel's own figure would count this program's memory too.
func runForPeakMemory(command *exec.Cmd) (peak amount, err error) {
	if err := command.Start(); err != nil {
		return peak, err
	}
	for now := peakMemory(command); now.value > 0; now = peakMemory(command) {
		peak = now
		time.Sleep(time.Millisecond)
	}
	return peak, command.Wait()
}
