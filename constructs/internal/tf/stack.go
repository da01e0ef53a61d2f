package tf

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// Stack is what our constructs keep about one cdktf.TerraformStack.
type Stack struct {
	stack cdktf.TerraformStack
	// problems is shared by all the stacks of an app, so that one run reports them all.
	problems     *[]string
	faulty       bool
	required     map[string]bool
	ownProviders map[string]bool
	files        map[string]func(path string) error

	blocks    []*tracked
	byNode    map[constructs.Node]*tracked
	locals    map[string]any
	claimants []claimant
	// companions maps the address of a resource to that of the data source which accompanies it.
	companions map[string]string
}

// The registries are keyed by a construct's node, for which jsii always returns the same Go value.
var (
	stacks      sync.Map
	appProblems sync.Map
)

// StackOf returns the stack that scope is in.
func StackOf(scope constructs.Construct) *Stack {
	stack := cdktf.TerraformStack_Of(scope)
	node := stack.Node()
	if known, ok := stacks.Load(node); ok {
		return known.(*Stack)
	}
	problems, _ := appProblems.LoadOrStore(node.Root().Node(), new([]string))
	s := &Stack{
		stack: stack, problems: problems.(*[]string), required: map[string]bool{}, ownProviders: map[string]bool{},
		byNode: map[constructs.Node]*tracked{}, locals: map[string]any{}, companions: map[string]string{},
	}
	stacks.Store(node, s)
	node.AddValidation(&validation{s})
	cdktf.NewTerraformElement_Override(&requirements{stack: s}, stack, new("kubestatus-required-providers"), nil)
	cdktf.NewTerraformElement_Override(&additions{stack: s}, stack, new("kubestatus-additions"), nil)
	return s
}

// Refuse records a mistake in one of a construct's props, which fails the synth.
func Refuse(construct constructs.Construct, prop, format string, args ...any) {
	Report(construct, fmt.Errorf("%s: %s", prop, fmt.Sprintf(format, args...)))
}

// Report records each mistake that err joins, if any. Each should start with its prop's name.
func Report(construct constructs.Construct, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			Report(construct, each)
		}
		return
	}
	if err == nil {
		return
	}
	s := StackOf(construct)
	s.faulty = true
	if problem := fmt.Sprintf("%s: %v", *construct.Node().Path(), err); !slices.Contains(*s.problems, problem) {
		*s.problems = append(*s.problems, problem)
	}
}

type validation struct{ stack *Stack }

// Validate implements constructs.IValidation.
func (v *validation) Validate() *[]*string {
	messages := []*string{}
	if hcl := cdktf.App_Of(v.stack.stack).HclOutput(); hcl != nil && *hcl {
		messages = append(messages, new("kubestatus needs JSON output: synth --hcl writes backslashes wrongly. For HCL, use modules/status."))
	}
	problems := *v.stack.problems
	if !v.stack.faulty {
		// Only now, since the stand-ins that follow mistakes would clash with each other.
		problems = append(v.stack.clashes(), v.stack.unguardable()...)
	}
	for _, problem := range problems {
		messages = append(messages, &problem)
	}
	return &messages
}

// AddFile has write put a file into the stack's folder at each real synth. cdktf.Testing_Synth writes none.
func (s *Stack) AddFile(name string, write func(path string) error) {
	if s.files == nil {
		s.files = map[string]func(string) error{}
		s.stack.SetSynthesizer(&synthesizer{s.stack.Synthesizer(), s})
	}
	s.files[name] = write
}

type synthesizer struct {
	inner cdktf.IStackSynthesizer
	stack *Stack
}

// Synthesize implements cdktf.IStackSynthesizer.
func (s *synthesizer) Synthesize(session cdktf.ISynthesisSession) {
	s.inner.Synthesize(session)
	dir, err := filepath.Abs(filepath.Join(*session.Outdir(), *session.Manifest().ForStack(s.stack.stack).WorkingDirectory))
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	for name, write := range s.stack.files {
		if err == nil {
			err = write(filepath.Join(dir, name))
		}
	}
	if err != nil {
		// A panic is how CDKTF reports every synth error in Go.
		panic(fmt.Errorf("%s: %w", *s.stack.stack.Node().Path(), err))
	}
}
