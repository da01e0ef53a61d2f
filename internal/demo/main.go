// Command demo deploys the root stack to a local lab with the CDKTF CLI, checks the DNS record and destroys it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
)

const (
	address = "192.0.2.10"
	name    = "www.example.com"
	delay   = 6 * time.Second
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	if ctx.Err() != nil {
		err = errors.New("interrupted; the local stack is stopped")
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	step("Starting etcd, kube-apiserver, a DNS server and a load balancer controller that takes " + delay.String())
	l, err := lab.Start(ctx)
	if err != nil {
		return err
	}
	defer l.Stop()
	defer l.Balance("default", lab.Outcome{Delay: delay, Addresses: []string{address}})()
	d := demo{l}
	// The output and the state are kept in the lab, apart from those of a deployment to a real cluster.
	output := filepath.Join(l.Dir, "cdktf.out")
	if err := d.run(ctx, lab.Root(), "cdktf", "deploy", "--auto-approve", "--output", output); err != nil {
		return err
	}
	if err := d.dig(); err != nil {
		return err
	}
	if err := d.run(ctx, filepath.Join(output, "stacks", "demo"), "terraform", "plan", "-detailed-exitcode"); err != nil {
		return fmt.Errorf("the second plan is not empty: %w", err)
	}
	if err := d.run(ctx, lab.Root(), "cdktf", "destroy", "--auto-approve", "--skip-synth", "--output", output); err != nil {
		return err
	}
	step(fmt.Sprintf("Done: %s was %s after one apply", name, address))
	return nil
}

type demo struct{ lab *lab.Lab }

func (d demo) run(ctx context.Context, dir, tool string, args ...string) error {
	step(tool + " " + strings.Join(args, " "))
	command := d.lab.Command(ctx, dir, append(d.lab.DNS.Env(),
		"DEMO_NAMESPACE=", "DEMO_ZONE=", "DEMO_NAME=",
		"TF_CLI_ARGS_init=-backend-config=path="+filepath.Join(d.lab.Dir, "demo.tfstate"),
	), tool, args...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}

func (d demo) dig() error {
	step(fmt.Sprintf("dig @127.0.0.1 -p %s %s A", d.lab.DNS.Port, name))
	reply, err := d.lab.DNS.Ask(name, "A")
	if err != nil {
		return err
	}
	fmt.Println(reply)
	if len(reply.Answer) != 1 || !strings.HasSuffix(reply.Answer[0].String(), "\t"+address) {
		return fmt.Errorf("the record is not %s, the address that the controller assigned", address)
	}
	return nil
}

func step(title string) { fmt.Printf("\n==> %s\n", title) }
