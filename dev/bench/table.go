package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
)

// table is a header and rows, printed as Markdown.
type table [][]string

func (t table) String() string {
	if len(t) == 1 {
		return ""
	}
	var text strings.Builder
	writer := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, row := range slices.Insert(slices.Clone(t), 1, slices.Repeat([]string{"---"}, len(t[0]))) {
		_, _ = fmt.Fprintf(writer, "| %s\t|\n", strings.Join(row, "\t| "))
	}
	_ = writer.Flush()
	return text.String()
}

// amount is a measurement in its unit.
type amount struct {
	value float64
	unit  string
}

func (a amount) String() string {
	if a.value < 100 {
		return fmt.Sprintf("%.1f %s", a.value, a.unit)
	}
	return fmt.Sprintf("%.0f %s", a.value, a.unit)
}

func milliseconds(d time.Duration) amount { return amount{d.Seconds() * 1000, "ms"} }
func megabytes(bytes int64) amount        { return amount{float64(bytes) / 1e6, "MB"} }

func (b *bench) check(measure string, ours any, peer, ratio, target string, holds bool) {
	b.targets = append(b.targets, []string{measure, fmt.Sprint(ours), peer, ratio, target, map[bool]string{true: "yes", false: "NO"}[holds]})
}

// compare wants ours to be that many times less than the peer's.
func (b *bench) compare(measure string, ours amount, peerName string, peer amount, times float64) {
	ratio := peer.value / ours.value
	b.check(measure, ours, fmt.Sprintf("%s: %s", peerName, peer), fmt.Sprintf("%.1fx", ratio), fmt.Sprintf("%gx", times), ratio >= times)
}

// checkAtMost wants ours to be at most that many times the peer's.
func (b *bench) checkAtMost(measure string, ours amount, peerName string, peer amount, times float64) {
	ratio := ours.value / peer.value
	b.check(measure, ours, fmt.Sprintf("%s: %s", peerName, peer), fmt.Sprintf("%.2fx", ratio), fmt.Sprintf("at most %gx", times), ratio <= times)
}

// checkGrowth wants a job of ten times the size to cost at most eleven times as much.
func (b *bench) checkGrowth(measure string, tenfold amount, usualName string, usual amount) {
	b.checkAtMost(measure, tenfold, usualName, usual, 11)
}

func (b *bench) addGrowth(job string, usual, tenfold amount) {
	b.growth = append(b.growth, []string{job, usual.String(), tenfold.String(), fmt.Sprintf("%.1fx", tenfold.value/usual.value)})
}

func median(durations []time.Duration) amount {
	sorted := slices.Sorted(slices.Values(durations))
	return milliseconds((sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2)
}

func timeCommand(command *exec.Cmd) (time.Duration, error) {
	start := time.Now()
	_, err := lab.Output(command)
	return time.Since(start), err
}

// medianTimes runs the commands in turn, that many rounds, and returns each one's median time.
func medianTimes(rounds int, commands ...func() *exec.Cmd) ([]amount, error) {
	times := make([][]time.Duration, len(commands))
	for range rounds {
		for i, prepare := range commands {
			took, err := timeCommand(prepare())
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	var medians []amount
	for _, each := range times {
		medians = append(medians, median(each))
	}
	return medians, nil
}

func medianTime(rounds int, command func() *exec.Cmd) (amount, error) {
	medians, err := medianTimes(rounds, command)
	if err != nil {
		return amount{}, err
	}
	return medians[0], nil
}
