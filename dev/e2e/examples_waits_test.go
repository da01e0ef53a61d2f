package e2e

import (
	"net/http"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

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
		labtest.Contains(t, p.Fails("plan"), "db-app was not found")
	}
}
