package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/cloud"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func nodesFirewall(t *testing.T, p *labtest.Project) func() {
	aws := cloud.NewAWS(t, p.Lab)
	p.Env = append(p.Env, aws.Env()...)
	input(p, "pool", p.Name)
	input(p, "vpc_id", aws.NewVPC())
	var names, rules []string
	addNode := func() {
		name, ip := fmt.Sprintf("%s-%d", p.Name, len(names)), fmt.Sprintf("203.0.113.%d", len(names)+1)
		p.Call(http.MethodPost, "/api/v1/nodes", fmt.Sprintf(`{"metadata": {"name": %q, "labels": {"pool": %q}},
			"status": {"addresses": [{"type": "InternalIP", "address": "10.0.0.1"}, {"type": "ExternalIP", "address": %q}]}}`, name, p.Name, ip))
		names, rules = append(names, name), append(rules, "tcp 5432-5432 "+ip+"/32")
	}
	for range 3 {
		addNode()
	}
	return func() {
		labtest.Equal(t, "names", labtest.Strings(p.Output("names")), names)
		addNode()
		mustOnlyUpdate(t, p.ApplyChanges(), 1)
		labtest.Equal(t, "rules", aws.Ingress(p.Output("group_id").Str), rules)
	}
}

func rolloutBeforeDNS(t *testing.T, p *labtest.Project) func() {
	p.Balance(lab.Outcome{Addresses: []string{firstIP}})
	var rolloutCameFirst atomic.Bool
	t.Cleanup(p.Lab.Control(p.Name, 4*time.Second, []lab.Kind{lab.Deployment}, func(kind lab.Kind, _ gjson.Result) error {
		values, err := p.Lab.DNS.Lookup("www."+zoneOf(p), "A")
		if err != nil {
			return err
		}
		rolloutCameFirst.Store(len(values) == 0)
		_, err = p.Lab.Call(http.MethodPatch, kind.Collection(p.Name)+"/web/status",
			`{"status": {"observedGeneration": 1, "replicas": 2, "updatedReplicas": 2, "readyReplicas": 2, "availableReplicas": 2}}`)
		return err
	}))
	return func() {
		labtest.Equal(t, "the record", lookUp(t, p, "A"), []string{firstIP})
		labtest.Equal(t, "the rollout came before it", rolloutCameFirst.Load(), true)
	}
}

func acceptedRoute(t *testing.T, p *labtest.Project) func() {
	input(p, "gateway", "web")
	p.Gateway("web", lab.TraefikClass, p.Traefik(http.NotFoundHandler()))
	return func() {
		accepted := p.Object(lab.HTTPRoute, "redirect").Get().Get(`status.parents.0.conditions.#(type=="Accepted").status`)
		labtest.Equal(t, "Accepted", accepted.Str, "True")
	}
}

func generatedPassword(t *testing.T, p *labtest.Project) func() {
	secret := p.Create(lab.Kind{APIVersion: "v1", Name: "Secret", Plural: "secrets"}, "db-app", `"stringData": {"password": "hunter2"}`)
	return func() {
		secret.Patch(`{"stringData": {"password": "hunter3/é"}}`)
		printed := p.Apply() + p.Terraform("show") + p.Terraform("plan", "-destroy")
		labtest.Equal(t, "url", p.Output("url").Str, "postgres://app:hunter3%2F%C3%A9@db-rw/app")
		labtest.Lacks(t, printed, "hunter", "aHVudGVy")
		secret.Delete()
		labtest.Contains(t, p.Terraform("plan"), "db-app was not found")
	}
}

func destroyInOrder(t *testing.T, p *labtest.Project) func() {
	aws, home := cloud.NewAWS(t, p.Lab), t.TempDir()
	p.Env = slices.Concat(p.Env, aws.Env(), []string{"HELM_CACHE_HOME=" + home, "HELM_CONFIG_HOME=" + home, "HELM_DATA_HOME=" + home})
	input(p, "chart", filepath.Join(lab.Root(), "dev", "e2e", "testdata", "chart"))
	p.ServiceController(5 * time.Second)
	return func() {
		printed := p.Terraform("destroy", "-auto-approve")
		const network = "aws_vpc.main: Destroying"
		labtest.Contains(t, printed, network)
		beforeNetwork, _, _ := strings.Cut(printed, network)
		labtest.Contains(t, beforeNetwork, "is still being deleted (held by finalizers service.kubernetes.io/load-balancer-cleanup)", "Ready after")
	}
}
