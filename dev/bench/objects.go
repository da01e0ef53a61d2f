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

// measureNodes reads every Node's address beside "kubectl get -o json", at 500 Nodes and at 5,000.
func (b *bench) measureNodes() error {
	var times, memory [2][]amount
	made := 0
	for i, count := range []int{500, 5000} {
		if err := b.addNodes(made, count); err != nil {
			return err
		}
		made = count
		ours := func() *exec.Cmd { return b.query("default", `"kind": "Node", "all": "true", "address": "ip"`) }
		kubectl := func() *exec.Cmd { return b.command("", "kubectl", "get", "nodes", "-o", "json") }
		var err error
		if times[i], err = medianTimes(5, ours, kubectl); err != nil {
			return err
		}
		for _, command := range []*exec.Cmd{ours(), kubectl()} {
			peak, err := runForPeakMemory(command)
			if err != nil {
				return err
			}
			memory[i] = append(memory[i], peak)
		}
	}
	for i, amounts := range [][2][]amount{times, memory} {
		measure := []string{"Time", "Peak memory"}[i]
		b.compare(measure+", all of 5,000 Nodes", amounts[1][0], "kubectl get", amounts[1][1], 1)
		b.checkGrowth(measure+", all of 5,000 Nodes", amounts[1][0], "of 500", amounts[0][0])
	}
	return nil
}

// addNodes makes Nodes of about 5 KB, most of it the list of images, as on a real one.
func (b *bench) addNodes(from, to int) error {
	images := strings.TrimSuffix(strings.Repeat(`{"names": ["example.com/team/service@sha256:`+strings.Repeat("0", 64)+`"], "sizeBytes": 100000000},`, 30), ",")
	return inParallel(from, to, func(i int) error {
		_, err := b.lab.Call(http.MethodPost, "/api/v1/nodes", fmt.Sprintf(`{"metadata": {"name": "node-%d"},
			"status": {"addresses": [{"type": "ExternalIP", "address": "198.18.%d.%d"}], "images": [%s]}}`, i, i/250, i%250+1, images))
		return err
	})
}

// measureRollout times each program from the write that completes a rollout to its exit.
func (b *bench) measureRollout() error {
	const namespace, rounds = "rollout", 11
	if err := b.namespace(namespace); err != nil {
		return err
	}
	var lags [2][]time.Duration
	var memory [2]amount
	for round := range 2 * rounds {
		name, side := fmt.Sprint("web-", round), round%2
		wait := b.query(namespace, fmt.Sprintf(`"kind": "Deployment", "name": %q, "ready": "true"`, name))
		if side == 1 {
			wait = b.command("", "kubectl", "rollout", "status", "deploy/"+name, "-n", namespace)
		}
		_, err := b.lab.Call(http.MethodPost, lab.Deployment.Collection(namespace), fmt.Sprintf(`{"metadata": {"name": %q}, "spec": {"selector": {"matchLabels": {"a": "b"}},
			"template": {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "a", "image": "a"}]}}}}`, name))
		if err = errors.Join(err, b.startWatching(namespace, wait)); err != nil {
			return err
		}
		memory[side] = peakMemory(wait)
		start := time.Now()
		if err = errors.Join(b.finishRollout(namespace, name), wait.Wait()); err != nil {
			return err
		}
		lags[side] = append(lags[side], time.Since(start))
	}
	b.compare("Lag, ready on a Deployment", median(lags[0]), "kubectl rollout status", median(lags[1]), 1)
	b.compare("Peak memory, ready on a Deployment", memory[0], "kubectl rollout status", memory[1], 3)
	return nil
}
