package main

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
)

const (
	servicesEach = 11
	// The peers back off, so their lag depends on when the address comes.
	arrivalSpread = time.Minute
)

// measureLag applies every approach at once, and gives the Services their addresses one at a time, in turns.
func (b *bench) measureLag() error {
	approaches := []approach{bareDataSource, statusModule, kubectlScript, waitBlock, typedResource, onceModule, helmWait}
	var dirs []string
	for _, a := range approaches {
		dir, err := b.project(a.name, a.configuration(servicesEach))
		if err != nil {
			return err
		}
		dirs = append(dirs, dir)
	}
	var applying sync.WaitGroup
	logs, applyErrs := make([]string, len(approaches)), make([]error, len(approaches))
	for i, dir := range dirs {
		applying.Go(func() {
			logs[i], applyErrs[i] = lab.Output(b.command(dir, "terraform", "apply", "-auto-approve", "-json", "-parallelism=50"))
		})
	}
	written, err := b.assignInTurns(approaches)
	if err != nil {
		return err
	}
	applying.Wait()
	if err := errors.Join(applyErrs...); err != nil {
		return err
	}
	lag := map[string]amount{}
	for i, a := range approaches {
		if lag[a.name], err = medianLag(logs[i], written[a.name]); err != nil {
			return fmt.Errorf("%s: %w", a.name, err)
		}
	}
	b.compare("Lag, module", lag[statusModule.name], "kubectl", lag[kubectlScript.name], 1)
	const bare = "Lag, bare data source"
	b.compare(bare, lag[bareDataSource.name], "kubectl", lag[kubectlScript.name], 4)
	b.compare(bare, lag[bareDataSource.name], "wait {}", lag[waitBlock.name], 25)
	b.compare(bare, lag[bareDataSource.name], "typed resource", lag[typedResource.name], 100)
	b.compare("Lag, a whole release", lag[onceModule.name], "Helm's wait", lag[helmWait.name], 10)
	return nil
}

// assignInTurns returns when each write began, by approach and index.
func (b *bench) assignInTurns(approaches []approach) (map[string][]time.Time, error) {
	for _, a := range approaches {
		err := b.await(a.name+"'s Services", func() bool {
			list, _ := b.lab.Call(http.MethodGet, lab.Service.Collection(a.name), nil)
			return list.Get("items.#").Int() == servicesEach
		})
		if err != nil {
			return nil, err
		}
	}
	// Every wait must have begun, or starting up would count as lag.
	b.sleep(5 * time.Second)
	written := map[string][]time.Time{}
	for _, name := range names(servicesEach) {
		for _, a := range approaches {
			written[a.name] = append(written[a.name], time.Now())
			if err := b.lab.Assign(lab.Service, a.name, name, address); err != nil {
				return nil, err
			}
			b.sleep(arrivalSpread / time.Duration(servicesEach*len(approaches)))
		}
	}
	return written, nil
}

func medianLag(log string, written []time.Time) (amount, error) {
	var lags []time.Duration
	for line := range strings.Lines(log) {
		entry := gjson.Parse(line)
		var index int
		if _, err := fmt.Sscanf(entry.Get("hook.resource.addr").Str, "terraform_data.dependent%d", &index); err == nil && entry.Get("type").Str == "apply_start" {
			lags = append(lags, entry.Get(`\@timestamp`).Time().Sub(written[index]))
		}
	}
	if len(lags) != len(written) {
		return amount{}, fmt.Errorf("%d of %d dependent resources started", len(lags), len(written))
	}
	return median(lags), nil
}

func (b *bench) sleep(duration time.Duration) {
	select {
	case <-b.ctx.Done():
	case <-time.After(duration):
	}
}

func (b *bench) await(what string, holds func() bool) error {
	for deadline := time.Now().Add(3 * time.Minute); !holds(); b.sleep(100 * time.Millisecond) {
		if b.ctx.Err() != nil || time.Now().After(deadline) {
			return fmt.Errorf("gave up waiting for %s", what)
		}
	}
	return nil
}
