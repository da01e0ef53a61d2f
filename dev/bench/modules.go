package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
)

// measureModules times what 10 and 100 status modules add to an apply and to a plan.
func (b *bench) measureModules() error {
	usual, err := b.timeShare(10)
	if err != nil {
		return err
	}
	tenfold, err := b.timeShare(100)
	if err != nil {
		return err
	}
	for i, step := range []string{"apply", "plan"} {
		b.checkGrowth("Our share of the "+step+" of 100 modules", tenfold[i].ours, "of 10", usual[i].ours)
		b.addGrowth("The "+step+" of 10 manifests, with no wait", usual[i].manifests, tenfold[i].manifests)
	}
	return nil
}

// share splits the time of one Terraform command.
type share struct{ manifests, ours amount }

// timeShare returns the shares of a first apply and of a steady plan. Ours is the difference that the modules make.
func (b *bench) timeShare(count int) (shares [2]share, err error) {
	const rounds = 3
	var alone, withModules [2][]time.Duration
	for round := range rounds {
		for a, times := range map[approach]*[2][]time.Duration{noWait: &alone, statusModule: &withModules} {
			took, err := b.timeApplyAndPlan(a, fmt.Sprint(a.name, "-", count, "-", round), count)
			if err != nil {
				return shares, err
			}
			times[0], times[1] = append(times[0], took[0]), append(times[1], took[1])
		}
	}
	for i := range shares {
		manifests := median(alone[i])
		shares[i] = share{manifests, amount{median(withModules[i]).value - manifests.value, manifests.unit}}
	}
	return shares, nil
}

func (b *bench) timeApplyAndPlan(a approach, namespace string, count int) (took [2]time.Duration, err error) {
	dir, err := b.project(namespace, a.configuration(count))
	if err != nil {
		return took, err
	}
	defer b.lab.Balance(namespace, lab.Outcome{Addresses: []string{address}})()
	apply, applyErr := timeCommand(b.command(dir, "terraform", "apply", "-auto-approve"))
	plan, planErr := timeCommand(b.command(dir, "terraform", "plan", "-detailed-exitcode"))
	return [2]time.Duration{apply, plan}, errors.Join(applyErr, planErr)
}
