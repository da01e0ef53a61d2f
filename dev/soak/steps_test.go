package soak

import (
	"cmp"
	"fmt"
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
	// greenScheme is the scheme of the last whole apply that was green.
	greenScheme string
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
	r.greenScheme = r.variables["scheme"]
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
	case replace:
		return []string{"-replace=" + r.Service}
	}
	return nil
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
	// before is the state, and wasBusy says that the controller had yet to act on an earlier step's edit.
	before  gjson.Result
	wasBusy bool
}

func (r *run) take(s step) outcome {
	if s.way == restart {
		// The controller could not act in time on a server that is down.
		r.controller.settle()
	}
	r.transcript = ""
	o := outcome{step: s, before: r.p.State(), wasBusy: r.controller.beginStep()}
	args := append(r.edit(s.change), "-auto-approve")
	if s.way == saved {
		if !r.look("plan", append(args[:len(args)-1], "-out=plan")...) {
			return o
		}
		args = []string{"plan"}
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
	if s.way == interrupt {
		printed, err := r.p.Signal(syscall.SIGINT, startsAWait, slices.Concat([]string{"apply", "-json"}, args)...)
		r.transcript, o.isGreen = r.transcript+printed, err == nil
	} else {
		o.isGreen = r.terraform(false, "apply", args...)
	}
	o.planned = labtest.ChangesIn(r.transcript)
	return o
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
