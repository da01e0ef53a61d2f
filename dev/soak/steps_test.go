package soak

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const (
	password     = "made-up-password"
	expiredToken = "made-up-token"
)

// run is one sequence under way.
type run struct {
	configuration
	t          *testing.T
	p          *labtest.Project
	controller *controller
	variables  map[string]string
	edits      int
	// isSettled says that the last apply was green, and left an empty plan.
	isSettled bool
	// green has the variables of the last whole apply that was green.
	green map[string]string
	// transcript has what Terraform printed in this step.
	transcript string
	findings
}

// start makes the first apply, with the sequence's From or else with release, which the steps then use.
func start(t *testing.T, s setup, release string) *run {
	p := labtest.NewProject(t)
	p.Binary = s.Binary
	r := &run{configuration: configurationOf(s, cmp.Or(s.From, release)), t: t, p: p, controller: startController(t, p.Space), variables: map[string]string{}}
	kubeconfig := r.logIn(lab.Subject)
	p.Env = append(p.Env, "KUBECONFIG="+kubeconfig, "KUBE_CONFIG_PATH="+kubeconfig, fmt.Sprint("KUBESTATUS_TIMEOUT=", waitTimeout))
	for name, value := range map[string]string{
		"chart": filepath.Join(lab.Root(), "dev/soak/testdata/chart"), "scheme": "internet-facing", "owner": "a", "image": "web:0", "neighbour": "0",
	} {
		r.set(name, value)
	}
	p.Create(lab.Kind{APIVersion: "v1", Name: "Secret", Plural: "secrets"}, "web", fmt.Sprintf(`"stringData": {"password": %q}`, password))
	r.write(t, p)
	p.InitAndKeepProviders()
	r.terraform(true, "apply", "-auto-approve")
	r.green = maps.Clone(r.variables)
	if r.isSettled = s.From == ""; !r.isSettled {
		r.configuration = configurationOf(s, release)
		r.write(t, p)
		p.Init()
		r.checkUpgrade()
	}
	return r
}

func (r *run) logIn(token string) (kubeconfig string) {
	return labtest.WriteFile(r.t, r.p.Dir, "kubeconfig", r.p.Lab.KubeconfigText(r.p.Lab.URL, token))
}

func (r *run) set(name, value string) {
	r.variables[name] = value
	r.p.Set(name, value)
}

// edit changes the configuration, and returns the arguments that the plan needs.
func (r *run) edit(change string) (args []string) {
	r.edits++
	switch change {
	case harmless:
		r.set("owner", fmt.Sprint("team-", r.edits))
	case move:
		r.set("scheme", map[bool]string{true: "internet-facing", false: "internal"}[r.variables["scheme"] == "internal"])
	case reject:
		r.set("scheme", rejectedScheme)
	case rollOut:
		r.set("image", fmt.Sprint("web:", r.edits))
	case breakIt:
		r.set("image", brokenImage)
	case rollBack:
		for _, name := range []string{"scheme", "owner", "image"} {
			r.set(name, r.green[name])
		}
	case field:
		r.HasField = !r.HasField
		r.write(r.t, r.p)
	case rename:
		r.rename()
		r.write(r.t, r.p)
		r.p.Terraform("get")
	case adopt:
		// Otherwise this would only throw away what the waits remember of a failure.
		if r.isSettled {
			r.p.Run(r.Binary, append([]string{"state", "rm"}, r.waits()...)...)
		}
	case replace:
		return []string{"-replace=" + r.Service}
	}
	return nil
}

// waits lists the modules of the waits in the state.
func (r *run) waits() []string {
	modules := slices.Compact(slices.Sorted(slices.Values(labtest.Strings(r.p.State().Get("resources.#.module")))))
	return slices.DeleteFunc(modules, func(module string) bool { return strings.HasPrefix(module, "module.teardown") })
}

// disturb changes the cluster, and returns what undoes that after the step.
func (r *run) disturb(change string) (undo func()) {
	switch change {
	case drift:
		labtest.Must(r.t, r.controller.drift())
	case vanish:
		labtest.Must(r.t, r.controller.vanish())
	case twin:
		return r.p.Service("twin", "198.51.100.1").Patch(`{"metadata": {"labels": {"app": "web"}}}`).Delete
	}
	return func() {}
}

// outcome is what a step did, for the model to judge.
type outcome struct {
	step
	isGreen bool
	planned labtest.Changes
	// before is the state, and service is the Service, as the step found them.
	before, service gjson.Result
	// inPlan is the address as a saved plan found it, if that plan's apply had nothing to check.
	inPlan string
}

func (r *run) take(s step) outcome {
	if s.change == adopt && r.Maker == "helm" && s.way == restart {
		// The helm provider forgets a release that it cannot read, so this plan is like a first one whose cluster is to come.
		s.change = nothing
	}
	if s.way == restart {
		// The controller could not act in time on a server that is down.
		r.controller.settle()
	}
	r.transcript = ""
	o := outcome{step: s, before: r.p.State(), service: r.live(lab.Service)}
	args := append(r.edit(s.change), "-auto-approve")
	if s.way == saved {
		if !r.look("plan", append(args[:len(args)-1], "-out=plan")...) {
			return o
		}
		if args = []string{"plan"}; (s.change == drift || s.change == vanish) && !r.controller.isBusy() && !r.plansACheck() {
			o.inPlan = r.controller.settle()
		}
	}
	defer r.disturb(s.change)()
	switch s.way {
	case target:
		args = append(args, "-target="+r.Service, "-target="+r.Deployment)
	case neighbour:
		r.set("neighbour", fmt.Sprint(r.edits))
		marker := labtest.WriteFile(r.t, r.p.Dir, "neighbour-fails", "")
		defer func() { labtest.Must(r.t, os.Remove(marker)) }()
	case expired:
		r.logIn(expiredToken)
		defer r.logIn(lab.Subject)
	case restart:
		r.p.Lab.StopAPIServer()
		started := make(chan error)
		go func() { started <- r.p.Lab.StartAPIServer(r.t.Context()) }()
		defer func() { labtest.Must(r.t, <-started) }()
	}
	if signal, isSent := signals[s.way]; isSent {
		printed, err := r.p.Signal(signal, startsAWait, slices.Concat([]string{"apply", "-json"}, args)...)
		r.transcript, o.isGreen = r.transcript+printed, err == nil
		if !gjson.Valid(r.p.Read("terraform.tfstate")) {
			// The local backend empties the file before each write, and a kill has come in between.
			r.p.Write("terraform.tfstate", r.p.Read("terraform.tfstate.backup"))
		}
		if r.Maker == "helm" && s.way != interrupt && err != nil {
			// The upgrade may have gone in unrecorded. The provider never reads values back, so only a new one replaces them.
			r.set("owner", fmt.Sprint("after-", r.edits))
		}
	} else {
		o.isGreen = r.terraform(false, "apply", args...)
	}
	o.planned = labtest.ChangesIn(r.transcript)
	return o
}

var signals = map[string]syscall.Signal{interrupt: syscall.SIGINT, kill: syscall.SIGKILL, hangUp: syscall.SIGHUP}

// plansACheck reports whether the step's plan has any work for the wait for the address.
func (r *run) plansACheck() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(labtest.ChangesIn(r.transcript))), func(address string) bool {
		return strings.HasPrefix(address, "module."+r.Name) && strings.HasSuffix(address, "check[0]")
	})
}

// live returns the object web of that kind, if there is one.
func (r *run) live(kind lab.Kind) gjson.Result {
	object, _ := r.p.Lab.Call(http.MethodGet, kind.Collection(r.p.Name)+"/web", nil)
	return object
}

// startsAWait tells the line with which a gate or a check begins, once the plan has been printed.
func startsAWait(printed, line string) bool {
	entry := gjson.Parse(line)
	return strings.Contains(printed, `"change_summary"`) && (entry.Get("type").Str == "provision_progress" && strings.Contains(entry.Get("hook.resource.addr").Str, "gate") ||
		entry.Get("type").Str == "apply_start" && entry.Get("hook.action").Str == "read")
}

// terraform reports whether the command succeeded, and ends the sequence if it must and did not.
func (r *run) terraform(must bool, command string, args ...string) bool {
	printed, err := r.p.Try(r.Binary, slices.Concat([]string{command, "-json"}, args)...)
	r.transcript += printed
	if must && err != nil {
		r.t.Fatalf("%s failed:\n%s", command, readable(printed))
	}
	return err == nil
}

// readable keeps the sentences of Terraform's JSON lines, less those that every plan prints.
func readable(transcript string) string {
	var text strings.Builder
	for line := range strings.Lines(transcript) {
		entry := gjson.Parse(line)
		if message := cmp.Or(entry.Get(`\@message`).Str, line); !strings.Contains(message, "Refresh") {
			fmt.Fprintln(&text, strings.TrimSpace(message+"\n"+entry.Get("diagnostic.detail").Str))
		}
	}
	return text.String()
}
