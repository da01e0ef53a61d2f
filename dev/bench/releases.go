package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
)

func writeChart(dir, template string) error {
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "templates"), 0o700),
		os.WriteFile(filepath.Join(dir, "Chart.yaml"), []byte("{apiVersion: v2, name: app, version: 1.0.0}"), 0o600),
		os.WriteFile(filepath.Join(dir, "templates", "all.yaml"), []byte(template), 0o600),
	)
}

// measureDestroyLag destroys releases through the module and with Helm's own wait, and takes the finalizers off their Services in turns.
func (b *bench) measureDestroyLag() error {
	chart := filepath.Join(b.lab.Dir, "destroyed-chart")
	if err := writeChart(chart, `{apiVersion: v1, kind: Service, metadata: {name: "{{ .Release.Name }}", finalizers: [example.com/cloud]},
  spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80}]}}`); err != nil {
		return err
	}
	sides := []struct{ namespace, head, last string }{
		{"destroy-module", "module", fmt.Sprintf("source = %q\nready = false\nafter = ", filepath.Join(lab.Root(), "modules")+"//release")},
		{"destroy-helm", `resource "helm_release"`, "depends_on = "},
	}
	var destroying sync.WaitGroup
	logs, errs := make([]string, len(sides)), make([]error, len(sides))
	for i, side := range sides {
		var text strings.Builder
		for index, name := range names(servicesEach) {
			fmt.Fprintf(&text, "resource \"terraform_data\" \"dependent%d\" {}\n%s %q {\nname = %[3]q\nnamespace = %q\nchart = %q\n%s[terraform_data.dependent%[1]d]\n}\n",
				index, side.head, name, side.namespace, chart, side.last)
		}
		b.stops = append(b.stops, b.lab.Balance(side.namespace, lab.Outcome{Addresses: []string{address}}))
		dir, err := b.project(side.namespace, text.String())
		if err == nil {
			_, err = lab.Output(b.apply(dir))
		}
		if err != nil {
			return err
		}
		destroying.Go(func() {
			logs[i], errs[i] = lab.Output(b.command(dir, "terraform", "destroy", "-auto-approve", "-json", "-parallelism=50"))
		})
		err = b.await("the deletion of the Services", func() bool {
			list, _ := b.lab.Call(http.MethodGet, lab.Service.Collection(side.namespace), nil)
			return len(list.Get("items.#.metadata.deletionTimestamp").Array()) == servicesEach
		})
		if err != nil {
			return err
		}
	}
	// Every wait must have begun, or starting up would count as lag.
	b.sleep(8 * time.Second)
	written := make([][]time.Time, len(sides))
	for _, name := range names(servicesEach) {
		for i, side := range sides {
			written[i] = append(written[i], time.Now())
			if _, err := b.lab.Call(http.MethodPatch, lab.Service.Collection(side.namespace)+"/"+name, `{"metadata": {"finalizers": null}}`); err != nil {
				return err
			}
			b.sleep(arrivalSpread / 2 / time.Duration(servicesEach*len(sides)))
		}
	}
	destroying.Wait()
	ours, err := medianLag(logs[0], written[0])
	helms, helmErr := medianLag(logs[1], written[1])
	if err = errors.Join(errors.Join(errs...), err, helmErr); err == nil {
		b.compare("Lag, the destroy of a release", ours, "Helm's wait", helms, 10)
	}
	return err
}

// measureManyNamespaces reads a release with a Service in each, as a user whom the server gives only a share of its attention.
func (b *bench) measureManyNamespaces() error {
	const count = 500
	objects := make([]string, count)
	err := inParallel(0, count, func(i int) error {
		objects[i] = fmt.Sprintf("{apiVersion: v1, kind: Service, metadata: {name: web, namespace: tenant-%d}, spec: {clusterIP: None}}", i)
		return b.namespace(fmt.Sprint("tenant-", i))
	})
	const rbac = "/apis/rbac.authorization.k8s.io/v1/"
	_, roleErr := b.lab.Call(http.MethodPost, rbac+"clusterroles", `{"metadata": {"name": "tenants"}, "rules": [{"apiGroups": [""], "resources": ["services", "secrets"], "verbs": ["get", "list", "watch"]}]}`)
	_, bindingErr := b.lab.Call(http.MethodPost, rbac+"clusterrolebindings",
		`{"metadata": {"name": "tenants"}, "roleRef": {"kind": "ClusterRole", "name": "tenants"}, "subjects": [{"kind": "User", "name": "`+lab.Reader+`"}]}`)
	chart := filepath.Join(b.lab.Dir, "tenants-chart")
	if err = errors.Join(err, roleErr, bindingErr, writeChart(chart, strings.Join(objects, "\n---\n"))); err != nil {
		return err
	}
	dir, err := b.project("tenants", fmt.Sprintf("resource \"helm_release\" \"app\" {\nname = \"app\"\nnamespace = \"tenants\"\nchart = %q\nwait = false\n}", chart))
	if err == nil {
		_, err = lab.Output(b.apply(dir))
	}
	if err != nil {
		return err
	}
	asReader := func(tool string, args ...string) func() *exec.Cmd {
		return func() *exec.Cmd { return b.command("", tool, append(args, "--token", lab.Reader)...) }
	}
	times, err := medianTimes(3, asReader(b.program, "wait", "--release", "app", "-n", "tenants"), asReader("kubectl", "get", "-f", filepath.Join(chart, "templates", "all.yaml")))
	if err == nil {
		b.compare("A release in 500 namespaces, read by an ordinary user", times[0], "kubectl get -f", times[1], 1)
	}
	return err
}
