package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// envSynth makes this program a CDKTF app. It holds a stackRequest as JSON.
const envSynth = "BENCH_SYNTH"

// stackRequest says what the app's one stack holds.
type stackRequest struct {
	// Sort is "balancers", "release" or "manifests", and Size is how many balancers or objects.
	Sort, Namespace string
	Size            int
	Ready           bool
}

func synthesize(request string) error {
	var r stackRequest
	if err := json.Unmarshal([]byte(request), &r); err != nil {
		return err
	}
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("bench"))
	cluster := kube.NewCluster(stack, "cluster", nil)
	switch objects := strings.Join(appObjects(r.Namespace, r.Size), "\n---\n"); r.Sort {
	case "release":
		kube.NewRelease(stack, "app", &kube.ReleaseProps{Cluster: cluster, Namespace: r.Namespace, YAML: objects, Ready: r.Ready})
	case "manifests":
		kube.NewManifests(stack, "app", &kube.ManifestsProps{Cluster: cluster, YAML: objects, Ready: r.Ready})
	default:
		for _, name := range names(r.Size) {
			lb := kube.NewLoadBalancer(stack, name, &kube.LoadBalancerProps{Cluster: cluster, Name: name, Ports: []kube.Port{{Port: 443}}})
			dns.NewRecord(lb, "record", &dns.RecordProps{Zone: dns.RFC2136{Zone: "example.com"}, Name: name, Target: lb})
		}
	}
	app.Synth()
	return nil
}

// synthCommand runs the app in dir. It builds the program unless one is named.
func (b *bench) synthCommand(r stackRequest, dir, out, program string) *exec.Cmd {
	self, _ := os.Executable()
	request, _ := json.Marshal(r)
	return b.lab.Command(b.ctx, dir, []string{envSynth + "=" + string(request), "CDKTF_OUTDIR=" + out, protocol.EnvProgram + "=" + program}, self)
}

// stack is like project, for the constructs.
func (b *bench) stack(r stackRequest) (dir string, err error) {
	out := filepath.Join(b.lab.Dir, "projects", r.Namespace)
	if err := errors.Join(b.namespace(r.Namespace), os.MkdirAll(out, 0o700)); err != nil {
		return "", err
	}
	if _, err := lab.Output(b.synthCommand(r, out, out, b.program)); err != nil {
		return "", err
	}
	dir = filepath.Join(out, "stacks", "bench")
	_, err = lab.Output(b.command(dir, "terraform", "init"))
	return dir, err
}

func (b *bench) synthOfBalancers(count int, program string) func() *exec.Cmd {
	return func() *exec.Cmd {
		return b.synthCommand(stackRequest{Sort: "balancers", Size: count}, lab.Root(), filepath.Join(b.lab.Dir, "cdktf.out"), program)
	}
}

func (b *bench) timeSynth(count int) (amount, error) {
	return medianTime(3, b.synthOfBalancers(count, ""))
}

func (b *bench) measureWarmSynth() error {
	times, err := medianTimes(7, b.synthOfBalancers(1, ""), b.synthOfBalancers(1, b.program))
	if err == nil {
		added := amount{times[0].value - times[1].value, "ms"}
		b.check("The program's share of a warm synth", added, "", "", "under 1000 ms", added.value < 1000)
	}
	return err
}
