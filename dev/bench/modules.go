package main

import (
	"errors"
	"fmt"

	"github.com/kubestatus/kubestatus/internal/lab"
)

// measureModules times 100 status modules beside as many blocks that do nothing. Terraform writes its whole state after
// each block, so any 500 blocks cost it more than ten times 50. The Services are made beforehand, so that their cost
// does not hide the modules'.
func (b *bench) measureModules() error {
	const count = 100
	side := func(a approach) func(round int) (string, error) {
		return func(round int) (string, error) {
			namespace := fmt.Sprint(a.name, "-", round)
			dir, err := b.project(namespace, a.configuration(count))
			err = errors.Join(err, b.services(namespace, names(count)...))
			for _, name := range names(count) {
				err = errors.Join(err, b.lab.Assign(lab.Service, namespace, name, address))
			}
			return dir, err
		}
	}
	times, err := b.timeAppliesAndPlans(side(moduleAlone), side(idleBlocks))
	if err == nil {
		b.checkAtMost("First apply of 100 modules", times[0].apply, "blocks that do nothing", times[1].apply, 3)
		b.checkAtMost("Steady plan of 100 modules", times[0].plan, "blocks that do nothing", times[1].plan, 4)
	}
	return err
}
