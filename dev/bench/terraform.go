package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
)

// project writes and initializes a Terraform configuration, in a namespace of that name.
func (b *bench) project(name, text string) (dir string, err error) {
	dir = filepath.Join(b.lab.Dir, "projects", name)
	text = strings.NewReplacer("NAMESPACE", name, "ROOT", lab.Root()).Replace(text)
	if err := errors.Join(b.namespace(name), os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o600)); err != nil {
		return "", err
	}
	_, err = lab.Output(b.command(dir, "terraform", "init"))
	return dir, err
}

func (b *bench) apply(dir string) *exec.Cmd {
	return b.command(dir, "terraform", "apply", "-auto-approve")
}

// steadyPlan fails if there is anything to change.
func (b *bench) steadyPlan(dir string) func() *exec.Cmd {
	return func() *exec.Cmd { return b.command(dir, "terraform", "plan", "-detailed-exitcode") }
}

// runTimes is the medians of a configuration's first applies and steady plans.
type runTimes struct{ apply, plan amount }

// timeAppliesAndPlans takes the sides in turn. Each makes a new project for a round, and returns its folder.
func (b *bench) timeAppliesAndPlans(sides ...func(round int) (string, error)) ([]runTimes, error) {
	const rounds = 3
	applies, plans := make([][]time.Duration, len(sides)), make([][]time.Duration, len(sides))
	for round := range rounds {
		for i, prepare := range sides {
			dir, err := prepare(round)
			if err != nil {
				return nil, err
			}
			apply, applyErr := timeCommand(b.apply(dir))
			plan, planErr := timeCommand(b.steadyPlan(dir)())
			if err := errors.Join(applyErr, planErr); err != nil {
				return nil, err
			}
			applies[i], plans[i] = append(applies[i], apply), append(plans[i], plan)
		}
	}
	var times []runTimes
	for i := range sides {
		times = append(times, runTimes{median(applies[i]), median(plans[i])})
	}
	return times, nil
}
