// Command bench measures kubestatus and its peers on one real API server in one run, and prints tables of ratios.
//
// With arguments, it runs only those parts: lag, process, memory, rollout, plan, modules, growth, nodes or crd.
// It reads memory from Linux's /proc.
package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/kubestatus/kubestatus/internal/lab"
)

const address = "192.0.2.10"

// bench is one run.
type bench struct {
	ctx     context.Context
	lab     *lab.Lab
	program string
	targets table
	growth  table
}

func main() {
	if count := os.Getenv(envSynth); count != "" {
		synthesize(count)
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, chosen []string) (err error) {
	b := &bench{
		ctx:     ctx,
		targets: table{{"Measure", "kubestatus", "Peer", "Ratio", "Target", "Holds"}},
		growth:  table{{"Job", "Usual size", "Ten times", "Ratio"}},
	}
	parts := map[string]func() error{
		"lag": b.measureLag, "process": b.measureProcess, "memory": b.measureMemory, "rollout": b.measureRollout, "plan": b.measureSteadyPlan,
		"modules": b.measureModules, "growth": b.measureGrowth, "nodes": b.measureNodes, "crd": b.measureLateCRD,
	}
	if len(chosen) == 0 {
		// The last two leave the server slower for all the others.
		chosen = []string{"lag", "process", "memory", "rollout", "plan", "modules", "growth", "nodes", "crd"}
	}
	if b.lab, err = lab.Start(ctx); err != nil {
		return err
	}
	defer b.lab.Stop()
	if b.program, err = lab.BuildProgram(ctx, filepath.Join(b.lab.Dir, "bin")); err != nil {
		return err
	}
	for _, name := range chosen {
		if parts[name] == nil {
			return fmt.Errorf("%s is not one of %s", name, strings.Join(slices.Sorted(maps.Keys(parts)), ", "))
		}
		fmt.Fprintln(os.Stderr, "Measuring", name)
		if err := parts[name](); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	fmt.Printf("\n%s/%s, %d cores, %s\n\n%s\n%s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.targets, b.growth)
	return nil
}

func (b *bench) command(dir, tool string, args ...string) *exec.Cmd {
	return b.lab.Command(b.ctx, dir, lab.WithProgram(b.program), tool, args...)
}

// query runs the program as Terraform would. more is further members of the JSON.
func (b *bench) query(namespace, more string) *exec.Cmd {
	command := b.command("", b.program)
	command.Stdin = strings.NewReader(fmt.Sprintf(`{"namespace": %q, %s}`, namespace, more))
	return command
}

const webService = `"kind": "Service", "name": "web"`

// namespace makes one, with a LoadBalancer Service for each name.
func (b *bench) namespace(namespace string, services ...string) error {
	_, err := b.lab.Call(http.MethodPost, "/api/v1/namespaces", fmt.Sprintf(`{"metadata": {"name": %q}}`, namespace))
	return errors.Join(err, b.services(namespace, services...))
}

func (b *bench) services(namespace string, names ...string) (err error) {
	for _, name := range names {
		_, callErr := b.lab.Call(http.MethodPost, lab.Service.Collection(namespace), fmt.Sprintf(`{"metadata": {"name": %[1]q, "labels": {"app": %[1]q}},
			"spec": {"type": "LoadBalancer", "allocateLoadBalancerNodePorts": false, "ports": [{"port": 80}]}}`, name))
		err = errors.Join(err, callErr, b.ctx.Err())
		if err != nil {
			break
		}
	}
	return err
}

// project writes and initializes a Terraform configuration.
func (b *bench) project(name, text string) (dir string, err error) {
	dir = filepath.Join(b.lab.Dir, "projects", name)
	text = strings.NewReplacer("NAMESPACE", name, "MODULE", filepath.Join(lab.Root(), "modules", "status")).Replace(text)
	if err := errors.Join(b.namespace(name), os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o600)); err != nil {
		return "", err
	}
	_, err = lab.Output(b.command(dir, "terraform", "init"))
	return dir, err
}

func names(count int) []string {
	var all []string
	for i := range count {
		all = append(all, fmt.Sprint("web-", i))
	}
	return all
}

// inParallel calls create for each number from the first up to the second, a few at a time.
func inParallel(from, to int, create func(int) error) error {
	const workers = 8
	errs := make([]error, workers)
	var creating sync.WaitGroup
	for worker := range workers {
		creating.Go(func() {
			for i := from + worker; i < to && errs[worker] == nil; i += workers {
				errs[worker] = create(i)
			}
		})
	}
	creating.Wait()
	return errors.Join(errs...)
}
