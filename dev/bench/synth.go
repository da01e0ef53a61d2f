package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/external/protocol"
	"github.com/kubestatus/kubestatus/internal/lab"
)

// envSynth makes this program a CDKTF app with that many load balancers.
const envSynth = "BENCH_SYNTH"

func synthesize(count string) {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("bench"))
	cluster := kube.NewCluster(stack, "cluster", nil)
	n, _ := strconv.Atoi(count)
	for _, name := range names(n) {
		lb := kube.NewLoadBalancer(stack, name, &kube.LoadBalancerProps{Cluster: cluster, Name: name, Ports: []kube.Port{{Port: 443}}})
		dns.NewRecord(lb, "record", &dns.RecordProps{Zone: dns.RFC2136{Zone: "example.com"}, Name: name, Target: lb})
	}
	app.Synth()
}

// synthCommand builds the program unless one is named.
func (b *bench) synthCommand(count int, program string) func() *exec.Cmd {
	self, _ := os.Executable()
	env := []string{fmt.Sprint(envSynth, "=", count), "CDKTF_OUTDIR=" + filepath.Join(b.lab.Dir, "cdktf.out"), protocol.EnvProgram + "=" + program}
	return func() *exec.Cmd { return b.lab.Command(b.ctx, lab.Root(), env, self) }
}

func (b *bench) timeSynth(count int) (amount, error) {
	return medianTime(3, b.synthCommand(count, ""))
}

func (b *bench) measureWarmSynth() error {
	times, err := medianTimes(7, b.synthCommand(1, ""), b.synthCommand(1, b.program))
	if err == nil {
		added := amount{times[0].value - times[1].value, "ms"}
		b.check("The program's share of a warm synth", added, "", "", "under 1000 ms", added.value < 1000)
	}
	return err
}
