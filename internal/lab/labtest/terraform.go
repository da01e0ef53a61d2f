package labtest

import (
	"bufio"
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// commandLimit is far below the default timeout of a wait, so a command that waits when it must not fails the test.
const commandLimit = 6 * time.Minute

// Project is a folder in which a test runs Terraform against its Space.
type Project struct {
	*Space
	Dir string
	// Binary is "terraform" or "tofu".
	Binary string
	// Env comes after the lab's own. It starts with the DNS server, kubestatus and TF_VAR_namespace.
	Env []string

	kept *keptProviders
}

// NewProject makes an empty project in a new Space.
func NewProject(t testing.TB) *Project {
	t.Helper()
	return NewProjectIn(t, NewSpace(t))
}

// NewProjectIn makes an empty project in a Space.
func NewProjectIn(t testing.TB, s *Space) *Project {
	t.Helper()
	env := slices.Concat(s.Lab.QuickEnv(), s.Lab.DNS.Env(), lab.WithProgram(Program(t)), []string{"TF_VAR_namespace=" + s.Name})
	return &Project{Space: s, Dir: t.TempDir(), Binary: "terraform", Env: env}
}

// Write puts a file into the project.
func (p *Project) Write(name, content string) {
	p.t.Helper()
	WriteFile(p.t, p.Dir, name, content)
}

// Read returns a file of the project.
func (p *Project) Read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.Dir, name))
	Must(p.t, err)
	return string(content)
}

// CopyFolder puts a copy of a folder into the project, in place of any that has that name.
func (p *Project) CopyFolder(name, original string) {
	p.t.Helper()
	Must(p.t, os.RemoveAll(filepath.Join(p.Dir, name)))
	Must(p.t, os.CopyFS(filepath.Join(p.Dir, name), os.DirFS(original)))
}

// AddModulesOfConstructs puts in what a real synth writes beside a stack. Like the CLI, it installs any new call of them.
func (p *Project) AddModulesOfConstructs() {
	p.t.Helper()
	for _, folder := range []string{"status/wait", "release/claim", "teardown/wait", "route53-record/record"} {
		p.CopyFolder("kubestatus-"+strings.ReplaceAll(folder, "/", "-"), filepath.Join(lab.Root(), "modules", folder))
	}
	if _, err := os.Stat(filepath.Join(p.Dir, ".terraform")); err == nil {
		p.Terraform("get")
	}
}

// Set gives a Terraform variable a value.
func (p *Project) Set(variable, value string) { p.Env = append(p.Env, "TF_VAR_"+variable+"="+value) }

// Try runs a tool in the project and returns what it printed.
func (p *Project) Try(tool string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandLimit)
	defer cancel()
	return lab.Output(p.Lab.Command(ctx, p.Dir, p.envOf(args), tool, args...))
}

// Signal runs Terraform, and signals it and all that it has started, as a terminal does, at the first line for which at
// is true, given all that came before it.
func (p *Project) Signal(signal syscall.Signal, at func(before, line string) bool, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandLimit)
	defer cancel()
	command := p.Lab.Command(ctx, p.Dir, p.envOf(args), p.Binary, args...)
	output, err := command.StdoutPipe()
	Must(p.t, err)
	command.Stderr, command.SysProcAttr = command.Stdout, &syscall.SysProcAttr{Setpgid: true}
	Must(p.t, command.Start())
	var printed strings.Builder
	for lines, isSent := bufio.NewScanner(output), false; lines.Scan(); printed.WriteString(lines.Text() + "\n") {
		if !isSent && at(printed.String(), lines.Text()) {
			// An error means that it has ended by itself.
			_, isSent = syscall.Kill(-command.Process.Pid, signal), true
		}
	}
	return printed.String(), command.Wait()
}

// Run is Try that must succeed.
func (p *Project) Run(tool string, args ...string) string {
	p.t.Helper()
	output, err := p.Try(tool, args...)
	Must(p.t, err)
	return output
}

// Terraform runs a command that must succeed, and must not warn of a deprecated attribute.
func (p *Project) Terraform(command string, args ...string) string {
	p.t.Helper()
	output := p.Run(p.Binary, append([]string{command, "-no-color"}, args...)...)
	Lacks(p.t, output, "Deprecated value used")
	return output
}

// Fails runs a command that must fail, and returns what it printed.
func (p *Project) Fails(command string, args ...string) string {
	p.t.Helper()
	output, err := p.Try(p.Binary, append([]string{command, "-no-color"}, args...)...)
	if err == nil {
		p.t.Fatalf("%s succeeded:\n%s", command, output)
	}
	return output
}

// Init runs "terraform init".
func (p *Project) Init() { p.t.Helper(); p.Terraform("init") }

// Apply runs "terraform apply" and returns what it printed.
func (p *Project) Apply(args ...string) string {
	p.t.Helper()
	return p.Terraform("apply", append([]string{"-auto-approve"}, args...)...)
}

// Destroy runs "terraform destroy".
func (p *Project) Destroy() { p.t.Helper(); p.Terraform("destroy", "-auto-approve") }

// Changes maps the address of each resource, and "output.NAME", to its planned action, such as "update" or "replace".
type Changes map[string]string

// waitsOwn matches a block of a wait, in the module and in the constructs.
var waitsOwn = regexp.MustCompile(`module\.(wait|\S*_wait(_\w+)?)\.terraform_data\.|terraform_data\.(first|inputs|\S*_wait-(first|inputs)_\w+)$`)

// OfUser leaves out the changes to the waits' own blocks, and what only gets a new address.
func (c Changes) OfUser() Changes {
	own := maps.Clone(c)
	maps.DeleteFunc(own, func(address, action string) bool { return waitsOwn.MatchString(address) || action == "move" })
	return own
}

// WithoutChecks leaves out the one block that a wait rewrites after any change.
func (c Changes) WithoutChecks() Changes {
	rest := maps.Clone(c)
	maps.DeleteFunc(rest, func(address, _ string) bool { return strings.HasSuffix(address, "terraform_data.check[0]") })
	return rest
}

// Plan returns what an apply would change.
func (p *Project) Plan(args ...string) Changes {
	p.t.Helper()
	return ChangesIn(p.Terraform("plan", append([]string{"-json"}, args...)...))
}

// ApplyChanges applies, and returns the changes to resources that it planned.
func (p *Project) ApplyChanges() Changes {
	p.t.Helper()
	changes := ChangesIn(p.Apply("-json"))
	maps.DeleteFunc(changes, func(address, _ string) bool { return strings.HasPrefix(address, "output.") })
	return changes
}

// MustBeSettled fails the test unless the next plan is empty.
func (p *Project) MustBeSettled() {
	p.t.Helper()
	Equal(p.t, "the next plan", p.Plan(), nil)
}

// ChangesIn reads the planned changes from what a command printed with -json.
func ChangesIn(log string) Changes {
	changes := Changes{}
	for line := range strings.Lines(log) {
		entry := gjson.Parse(line)
		if change := entry.Get("change"); entry.Get("type").Str == "planned_change" && change.Get("action").Str != "read" {
			changes[change.Get("resource.addr").Str] = change.Get("action").Str
		}
		for name, output := range entry.Get("outputs").Map() {
			if action := output.Get("action").Str; action != "" && action != "noop" {
				changes["output."+name] = action
			}
		}
	}
	return changes
}

// State returns the local state file.
func (p *Project) State() gjson.Result {
	p.t.Helper()
	return gjson.Parse(p.Read("terraform.tfstate"))
}

// Output returns an output's value from the state.
func (p *Project) Output(name string) gjson.Result {
	p.t.Helper()
	return p.State().Get("outputs." + name + ".value")
}

// Tainted lists the types of the tainted resources.
func (p *Project) Tainted() []string {
	p.t.Helper()
	return Strings(p.State().Get(`resources.#(instances.#(status=="tainted"))#.type`))
}

// Strings returns the elements of a JSON list as text.
func Strings(list gjson.Result) []string { return lists.Map(list.Array(), gjson.Result.String) }
