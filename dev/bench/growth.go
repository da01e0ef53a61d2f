package main

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
)

// measureGrowth does each job at its usual size and at ten times it. A ratio above ten grows faster than the job.
func (b *bench) measureGrowth() error {
	if err := errors.Join(b.lab.Install(lab.Widget, ""), b.measureWarmSynth()); err != nil {
		return err
	}
	for _, job := range []struct {
		name    string
		usual   int
		measure func(size int) (amount, error)
	}{
		{"Synth of 50 load balancers with records", 50, b.timeSynth},
		{"An object of 100 KB", 100_000, b.timeLargeObject},
		{"20 waits at once, first write to last exit", 20, b.timeManyWaits},
		{"A selector among 500 Services", 500, b.timeSelector},
	} {
		usual, err := job.measure(job.usual)
		if err != nil {
			return err
		}
		tenfold, err := job.measure(10 * job.usual)
		if err != nil {
			return err
		}
		b.addGrowth(job.name, usual, tenfold)
	}
	return nil
}

func (b *bench) timeLargeObject(bytes int) (amount, error) {
	namespace := fmt.Sprint("object-", bytes)
	const item = `{"name": "an-item-of-about-fifty-bytes", "port": 8080},`
	err := b.namespace(namespace)
	for _, call := range [][3]string{
		{http.MethodPost, "", `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "web"}}`},
		{http.MethodPatch, "/web/status", `{"status": {"items": [` + strings.Repeat(item, bytes/len(item)) + `{"name": "last", "port": 1}]}}`},
	} {
		_, callErr := b.lab.Call(call[0], lab.Widget.Collection(namespace)+call[1], call[2])
		err = errors.Join(err, callErr)
	}
	if err != nil {
		return amount{}, err
	}
	return medianTime(11, func() *exec.Cmd {
		return b.query(namespace, `"kind": "Widget", "api_version": "example.com/v1", "name": "web", "field.port": ".status.items[?(@.name=='last')].port"`)
	})
}

func (b *bench) timeManyWaits(count int) (amount, error) {
	namespace := fmt.Sprint("waits-", count)
	var waits []*exec.Cmd
	for _, name := range names(count) {
		waits = append(waits, b.query(namespace, fmt.Sprintf(`"kind": "Service", "name": %q`, name)))
	}
	err := errors.Join(b.namespace(namespace, names(count)...), b.startWatching(namespace, waits...))
	if err != nil {
		return amount{}, err
	}
	start := time.Now()
	for _, name := range names(count) {
		err = errors.Join(err, b.lab.Assign(lab.Service, namespace, name, address))
	}
	for _, wait := range waits {
		err = errors.Join(err, wait.Wait())
	}
	return milliseconds(time.Since(start)), err
}

func (b *bench) timeSelector(count int) (amount, error) {
	namespace := fmt.Sprint("selector-", count)
	if err := errors.Join(b.namespace(namespace, names(count)...), b.lab.Assign(lab.Service, namespace, "web-99", address)); err != nil {
		return amount{}, err
	}
	return medianTime(11, func() *exec.Cmd { return b.query(namespace, `"kind": "Service", "selector": "app=web-99"`) })
}
