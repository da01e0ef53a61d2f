package soak

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// The ways to break a promise.
const (
	staleAddress  = "stale address"
	unchecked     = "a rejected edit or a broken rollout passed"
	notAsWritten  = "an object is not as written"
	unexplained   = "a failure does not say why"
	destroyed     = "needless loss"
	noisyPlan     = "needless change"
	waited        = "a plan waited"
	leftBehind    = "left behind by the destroy"
	wrote         = "the program wrote to the cluster"
	secretPrinted = "secret printed"
	stuck         = "stuck"
)

// findings is what the model has found in a sequence.
type findings struct {
	// broken is the first promise that was broken, and report says how.
	broken, report string
}

func (r *run) violate(promise, format string, args ...any) {
	if r.broken == "" {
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
	wasSettled := r.isSettled
	r.isSettled = false
	// A plan that cannot read the cluster fails, and so what it lists counts for nothing.
	if isBlind := !o.isGreen && (o.way == expired || o.way == restart); o.change == harmless && wasSettled && o.way != neighbour && !isBlind {
		r.checkPlansOnly(o.planned, r.Service)
	}
	r.checkFailureSaysWhy(o)
	ranWhole := o.way != target
	if !o.isGreen && (o.again || o.way == apply && r.isHealthy()) {
		// A check may fail once, to say that the values have changed.
		for range map[bool]int{true: 1, false: 2}[o.way == apply && o.change != twin || !r.isHealthy()] {
			if strings.Contains(r.transcript, "An earlier apply passed its values on") {
				// A plan fails for as long as such a value is gone.
				r.controller.settle()
			}
			if o.isGreen = r.terraform(false, "apply", "-auto-approve"); o.isGreen {
				break
			}
		}
		if ranWhole, o.inPlan = true, ""; !o.isGreen && r.isHealthy() {
			r.violate(stuck, "it fails again, though nothing is wrong")
		}
	}
	r.checkNothingIsLost(o, wasSettled)
	if attribute(r.p.State(), "announce", "output.value") == brokenImage {
		r.violate(unchecked, "what depends on the rollout went ahead")
	}
	if o.isGreen && ranWhole {
		r.judgeGreen(o)
	}
	r.checkSecrets()
}

// checkFailureSaysWhy looks for a cause that the step can have had.
func (r *run) checkFailureSaysWhy(o outcome) {
	causes := []string{"no longer has the values that were in the plan"}
	for cause, isThere := range map[string]bool{
		"no such scheme": r.variables["scheme"] == rejectedScheme, "ProgressDeadlineExceeded": r.variables["image"] == brokenImage,
		// The object's own resource cannot be made a second time.
		"already exists": o.change == replace && r.CreateBeforeDestroy, "still in use": o.change == replace && r.CreateBeforeDestroy,
		"not one object but several": o.change == twin, "has no IP address": o.change == vanish || r.variables["scheme"] == rejectedScheme || !o.service.Get("status.loadBalancer.ingress").Exists(),
	} {
		if isThere {
			causes = append(causes, cause)
		}
	}
	if !o.isGreen && (o.way == apply || o.way == saved) && !slices.ContainsFunc(causes, func(cause string) bool { return strings.Contains(r.transcript, cause) }) {
		r.violate(unexplained, "it names none of %q", causes)
	}
}

// checkNothingIsLost allows a new rule only if something has moved the address, or an edit may.
func (r *run) checkNothingIsLost(o outcome, wasSettled bool) {
	keepsAddress := wasSettled && !slices.Contains([]string{move, reject, replace, drift, vanish}, o.change)
	// With two objects there is no value, which a pending change may be about to mend.
	keepsAddress = keepsAddress && (o.change != twin || o.way != neighbour)
	if rule := attribute(o.before, "rule", "id"); (keepsAddress || o.way == expired && !o.again) && attribute(r.p.State(), "rule", "id") != rule {
		r.violate(destroyed, "the rule is gone, or is another")
	}
	if wasSettled && o.change != replace && r.live(lab.Service).Get("metadata.uid").Str != o.service.Get("metadata.uid").Str {
		r.violate(destroyed, "the Service is gone, or is another")
	}
	if slices.ContainsFunc(r.p.Tainted(), func(resourceType string) bool { return resourceType != "terraform_data" }) && signals[o.way] == 0 && wasSettled {
		r.violate(destroyed, "an object is tainted")
	}
}

func (r *run) isHealthy() bool {
	return r.variables["scheme"] != rejectedScheme && r.variables["image"] != brokenImage
}

func (r *run) ruleAddress() string { return attribute(r.p.State(), "rule", "triggers_replace.value") }

func (r *run) judgeGreen(o outcome) {
	r.green = maps.Clone(r.variables)
	if !r.isHealthy() {
		r.violate(unchecked, "the apply was green")
	}
	annotations := r.live(lab.Service).Get("metadata.annotations").Map()
	for name, live := range map[string]gjson.Result{
		"scheme": annotations[lab.SchemeAnnotation], "owner": annotations["owner"], "image": r.live(lab.Deployment).Get("spec.template.spec.containers.0.image"),
	} {
		if live.Str != r.variables[name] && (name != "image" || !r.IsFirstRelease) {
			r.violate(notAsWritten, "the %s is %q, and not %q", name, live.Str, r.variables[name])
		}
	}
	// Terraform runs none of a wait that has no change, so such a saved plan is as if it were applied before what came after it.
	if got, want := r.ruleAddress(), cmp.Or(o.inPlan, r.controller.settle()); got != want {
		r.violate(staleAddress, "the rule has %s, and the controller settled on %s", got, want)
	}
	changes, isGreen := r.plan()
	if o.inPlan != "" {
		if changes["terraform_data.rule"] == "" {
			r.violate(staleAddress, "the next plan keeps the rule")
		}
	} else if r.isSettled = isGreen && len(changes) == 0; !r.isSettled {
		r.violate(noisyPlan, "the next plan fails, or has %v", changes)
	}
}

func (r *run) checkPlansOnly(changes labtest.Changes, address string) {
	if others := slices.DeleteFunc(slices.Sorted(maps.Keys(changes.WithoutChecks())), func(other string) bool { return other == address }); len(others) > 0 {
		r.violate(noisyPlan, "a harmless edit also plans %v", others)
	}
}

func (r *run) checkUpgrade() {
	if changes, isGreen := r.plan(); !isGreen || changes["terraform_data.rule"] != "" {
		r.violate(noisyPlan, "the upgrade's plan fails, or has %v", changes)
	}
}

func (r *run) checkSecrets() {
	for _, secret := range []string{password, base64.StdEncoding.EncodeToString([]byte(password)), expiredToken} {
		if strings.Contains(r.transcript, secret) {
			r.violate(secretPrinted, "%s was printed", secret)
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
		r.violate(waited, "%s watched the cluster", command)
	}
	return isGreen
}

// finish destroys whatever the steps have left, while the cloud is slow to delete the balancer.
func (r *run) finish() {
	r.transcript = ""
	if r.live(lab.Service).Get("metadata.uid").Exists() && (r.Maker != "helm" || attribute(r.p.State(), "destroy", "id") != "") {
		r.p.Object(lab.Service, "web").Patch(`{"metadata": {"finalizers": ["example.com/load-balancer-cleanup"]}}`)
	}
	if !r.terraform(false, "destroy", "-auto-approve") {
		r.violate(stuck, "destroy failed")
	}
	if r.live(lab.Service).Get("metadata.uid").Exists() {
		r.violate(leftBehind, "the Service is still there")
	}
	requests, err := r.p.Lab.Requests("kubestatus", r.p.Name)
	labtest.Must(r.t, err)
	if !slices.Contains(requests, "list services") {
		r.t.Fatal("the audit log has none of the program's requests")
	}
	for _, request := range requests {
		if verb, _, _ := strings.Cut(request, " "); !slices.Contains([]string{"get", "list", "watch"}, verb) {
			r.violate(wrote, "it asked to %s", request)
		}
	}
	r.checkSecrets()
}
