package soak

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// The ways to break a promise.
const (
	staleAddress  = "stale address"
	brokenRollout = "broken rollout passed"
	destroyed     = "destroyed by a failure"
	noisyPlan     = "needless change"
	waited        = "plan or destroy waited"
	secretPrinted = "secret printed"
	stuck         = "stuck"
)

// limit is a way to break a promise that cannot be mended.
type limit struct {
	promise string
	// stated is how its entry under "Limits" in docs/plans.md begins.
	stated string
	covers func(r *run, o outcome) bool
}

var limits = []limit{
	{staleAddress, "A saved plan", func(_ *run, o outcome) bool { return o.way == saved && (o.change == drift || o.change == vanish) }},
	{staleAddress, "An edit that is made and undone", func(r *run, o outcome) bool {
		return o.wasBusy && r.variables["scheme"] == r.greenScheme && o.planned[r.Service] == "" && !runsAddressGate.MatchString(r.transcript)
	}},
	{staleAddress, "A controller may answer an earlier edit", func(r *run, _ outcome) bool { return r.controller.hasCrossed(r.ruleAddress()) }},
}

// runsAddressGate finds the gate of the wait for the address, in the module and in the constructs.
var runsAddressGate = regexp.MustCompile(`(web|address)[\w.]*gate[^:]*: Provisioning`)

// findings is what the model has found in a sequence.
type findings struct {
	// broken is the first promise that was broken, and report says how.
	broken, report string
	// limited counts those that a stated limit covers.
	limited int
}

func (r *run) violate(o outcome, promise, format string, args ...any) {
	if slices.ContainsFunc(limits, func(l limit) bool { return l.promise == promise && l.covers(r, o) }) {
		r.limited++
	} else if r.broken == "" {
		r.broken, r.report = promise, fmt.Sprintf(format, args...)+"\n"+readable(r.transcript)
	}
}

func attribute(state gjson.Result, resource, path string) string {
	for _, instance := range state.Get(fmt.Sprintf(`resources.#(name==%q).instances`, resource)).Array() {
		if !instance.Get("deposed").Exists() {
			return instance.Get("attributes." + path).Str
		}
	}
	return ""
}

// judge holds the promises after a step.
func (r *run) judge(o outcome) {
	wasSettled, state := r.isSettled, r.p.State()
	r.isSettled = false
	if attribute(state, "announce", "output.value") == brokenImage {
		r.violate(o, brokenRollout, "what depends on the rollout went ahead")
	}
	// With an edit left over from an earlier step, an apply may go on past a final verdict, which that edit could mend.
	isFinal := o.change == twin && wasSettled && o.way != neighbour
	if rule := attribute(o.before, "rule", "id"); !o.isGreen && (o.way == expired || isFinal || o.way == restart && r.isHealthy() && o.change == nothing && wasSettled) &&
		rule != "" && attribute(state, "rule", "id") != rule {
		r.violate(o, destroyed, "the rule is gone")
	}
	// A plan that cannot read the cluster fails, and so what it lists counts for nothing.
	if isBlind := !o.isGreen && (o.way == expired || o.way == restart); o.change == harmless && wasSettled && o.way != neighbour && !isBlind {
		r.checkPlansOnly(o, o.planned, r.Service)
	}
	if !o.isGreen && o.way == apply && o.change != twin && r.isHealthy() {
		// A check may fail once, to say that the values have changed.
		if o.isGreen = r.terraform(false, "apply", "-auto-approve"); !o.isGreen {
			r.violate(o, stuck, "two applies failed, though nothing is wrong")
		}
	}
	if o.isGreen && o.way != target {
		r.judgeGreen(o)
	}
	r.checkSecrets(o)
}

func (r *run) isHealthy() bool {
	return r.variables["scheme"] != rejectedScheme && r.variables["image"] != brokenImage
}

func (r *run) ruleAddress() string { return attribute(r.p.State(), "rule", "triggers_replace.value") }

func (r *run) judgeGreen(o outcome) {
	defer func() { r.greenScheme = r.variables["scheme"] }()
	if r.variables["image"] == brokenImage {
		r.violate(o, brokenRollout, "the apply was green")
	}
	if got, want := r.ruleAddress(), r.controller.settle(); got != want {
		r.violate(o, staleAddress, "the rule has %s, and the controller settled on %s", got, want)
		return
	}
	changes, isGreen := r.plan()
	if r.isSettled = isGreen && len(changes) == 0; !r.isSettled {
		r.violate(o, noisyPlan, "the next plan fails, or has %v", changes)
	}
}

func (r *run) checkPlansOnly(o outcome, changes labtest.Changes, address string) {
	if others := slices.DeleteFunc(slices.Sorted(maps.Keys(changes.WithoutChecks())), func(other string) bool { return other == address }); len(others) > 0 {
		r.violate(o, noisyPlan, "a harmless edit also plans %v", others)
	}
}

func (r *run) checkUpgrade() {
	if changes, isGreen := r.plan(); !isGreen || changes["terraform_data.rule"] != "" {
		r.violate(outcome{}, noisyPlan, "the upgrade's plan fails, or has %v", changes)
	}
}

func (r *run) checkSecrets(o outcome) {
	for _, secret := range []string{password, base64.StdEncoding.EncodeToString([]byte(password)), expiredToken} {
		if strings.Contains(r.transcript, secret) {
			r.violate(o, secretPrinted, "%s was printed", secret)
		}
	}
}

func (r *run) plan() (changes labtest.Changes, isGreen bool) {
	from := len(r.transcript)
	isGreen = r.look("plan")
	return labtest.ChangesIn(r.transcript[from:]), isGreen
}

// look runs a command that must not wait. A wait shows as a watch, which no provider here makes.
func (r *run) look(command string, args ...string) bool {
	watches := func() int { return strings.Count(strings.Join(r.p.Requests(), "\n"), "watch ") }
	before := watches()
	isGreen := r.terraform(false, command, args...)
	if watches() != before {
		r.violate(outcome{}, waited, "%s watched the cluster", command)
	}
	return isGreen
}

// finish destroys whatever the steps have left.
func (r *run) finish() {
	r.transcript = ""
	if !r.look("destroy", "-auto-approve") {
		r.violate(outcome{}, stuck, "destroy failed")
	}
	r.checkSecrets(outcome{})
}
