// Command bench measures kubestatus and its peers on one real API server in one run, and prints tables of ratios.
//
// With arguments, it runs only the parts that they name. It reads memory from Linux's /proc.
package main

import (
	"context"
	"errors"
	"fmt"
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
	"time"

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
	// stops end the controllers that the present part has started.
	stops []func()
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if request := os.Getenv(envSynth); request != "" {
		err = synthesize(request)
	} else {
		err = run(ctx, os.Args[1:])
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// part is a group of measures.
type part struct {
	name    string
	measure func(*bench) error
}

// The last four leave the server slower for all the others.
var parts = []part{
	{"lag", (*bench).measureLag}, {"destroy", (*bench).measureDestroyLag}, {"process", (*bench).measureProcess}, {"memory", (*bench).measureMemory},
	{"rollout", (*bench).measureRollout}, {"plan", (*bench).measureSteadyPlan}, {"release", (*bench).measureRelease},
	{"manifests", (*bench).measureManifests}, {"large-release", (*bench).measureLargeRelease}, {"modules", (*bench).measureModules},
	{"namespaces", (*bench).measureManyNamespaces}, {"growth", (*bench).measureGrowth}, {"nodes", (*bench).measureNodes}, {"crd", (*bench).measureLateCRD},
}

func run(ctx context.Context, chosen []string) (err error) {
	var known []string
	for _, p := range parts {
		known = append(known, p.name)
	}
	for _, name := range chosen {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s is not one of %s", name, strings.Join(known, ", "))
		}
	}
	b := &bench{
		ctx:     ctx,
		targets: table{{"Measure", "kubestatus", "Peer", "Ratio", "Target", "Holds"}},
		growth:  table{{"Job", "Usual size", "Ten times", "Ratio"}},
	}
	if b.lab, err = lab.Start(ctx); err != nil {
		return err
	}
	defer b.lab.Stop()
	if b.program, err = lab.BuildProgram(ctx, filepath.Join(b.lab.Dir, "bin")); err != nil {
		return err
	}
	for _, p := range parts {
		if len(chosen) == 0 || slices.Contains(chosen, p.name) {
			if err := b.measure(p); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	fmt.Printf("\n%s/%s, %d cores, %s\n\n%s\n%s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.targets, b.growth)
	return nil
}

func (b *bench) measure(p part) error {
	start := time.Now()
	fmt.Fprint(os.Stderr, "Measuring ", p.name)
	err := p.measure(b)
	for _, stop := range b.stops {
		stop()
	}
	b.stops = nil
	fmt.Fprintln(os.Stderr, ":", time.Since(start).Round(time.Second))
	return err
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
