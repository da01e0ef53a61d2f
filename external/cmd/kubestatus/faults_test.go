package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const wrongService = `{"metadata": {"name": "web"}, "spec": {"type": "LoadBalancer"}, "status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.99"}]}}}`

func TestListFaultsAreSurvived(t *testing.T) {
	t.Parallel()
	for name, answers := range map[string]script{
		"500":             first(5, false, refuse(http.StatusInternalServerError)),
		"503":             first(2, false, refuse(http.StatusServiceUnavailable)),
		"429":             first(2, false, refuse(http.StatusTooManyRequests, "Retry-After", "1")),
		"410":             first(1, false, refuse(http.StatusGone)),
		"a moment of 403": first(4, false, refuse(http.StatusForbidden)),
		"cut short":       first(4, false, cutAfter(`{"items": [`+wrongService)),
		"ends early":      first(1, false, reply(`{"items": [`+wrongService+`]`)),
		"not JSON":        first(2, false, reply("<html>Sign in</html>")),
		"not a list":      first(2, false, reply("{}")),
		"silent":          first(1, false, hang),
		"another object":  first(1, false, reply(`{"items": [{"metadata": {"name": "other"}, "spec": {"type": "ClusterIP"}}]}`)),
	} {
		t.Run(name, func(t *testing.T) {
			s := newSetup(t)
			s.Service("web", ip)
			s.scripted(answers).start(nil).returnsIP()
		})
	}
}

func TestWatchFaultsAreSurvived(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]http.HandlerFunc{
		"410 as a status":      refuse(http.StatusGone),
		"410 as an event":      reply(`{"type": "ERROR", "object": ` + statusJSON(http.StatusGone) + `}`),
		"500":                  refuse(http.StatusInternalServerError),
		"429":                  refuse(http.StatusTooManyRequests, "Retry-After", "1"),
		"bookmark and deleted": reply(`{"type": "BOOKMARK", "object": ` + wrongService + `}{"type": "DELETED", "object": ` + wrongService + `}`),
		"cut short":            cutAfter(`{"type": "MODIFIED", "object": ` + wrongService),
		"not JSON":             reply("<html>"),
		"silent over HTTP/1.1": hang,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSetup(t)
			service := s.Service("web")
			server := s.scriptedOver(name != "silent over HTTP/1.1", first(1, true, answer))
			run := server.start(nil).watching()
			labtest.Equal(t, "requests", s.Requests(), []string{"list services", "list services", "watch services"})
			service.Assign(ip)
			run.returnsIP()
		})
	}
}

func TestLastingFaultsNeitherSpinNorHide(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answers script
		// most is how many requests three seconds can hold, given the backoff.
		most int64
	}{
		"lasting-500":      {always(refuse(http.StatusInternalServerError)), 15},
		"lasting-429":      {always(refuse(http.StatusTooManyRequests, "Retry-After", "60")), 1},
		"lasting-not-json": {always(reply("<html>Sign in</html>")), 5},
		"watch-closes":     {first(1000, true, reply("")), 11},
		"server-goes-away": {func(watch bool, n int64) http.HandlerFunc {
			if watch || n > 1 {
				return refuse(http.StatusServiceUnavailable)
			}
			return nil
		}, 14},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSetup(t)
			s.Service("web")
			server := s.scripted(c.answers)
			server.start(keys{"timeout": "3s"}).fails(name)
			if got := server.requests.Load(); got > c.most {
				t.Errorf("%d requests", got)
			}
		})
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	s := newSetup(t)
	elsewhere := s.scripted(nil)
	s.scripted(always(refuse(http.StatusFound, "Location", elsewhere.url))).start(keys{"timeout": "0"}).fails("redirect")
	labtest.Equal(t, "requests elsewhere", elsewhere.requests.Load(), 0)
}

func TestSilentConnectionIsNoticed(t *testing.T) {
	s := newSetup(t)
	service, relay := s.Service("web"), s.newRelay()
	// The timeout is below the 45 s that client-go would take.
	run := s.start(keys{"config_path": s.kubeconfig("https://"+relay.address, lab.Subject), "timeout": "40s"}).watching()
	relay.silences.Add(1)
	service.Assign(ip)
	run.returnsIP()
}

func TestServerThatNeverAnswersIsGivenUp(t *testing.T) {
	s := newSetup(t)
	// Port 1 is below the range from which free ports are handed out, so nothing will come to listen there.
	s.start(keys{"config_path": s.kubeconfig("https://127.0.0.1:1", lab.Subject)}).fails("never-answers")
}

func TestServerRestarts(t *testing.T) {
	t.Parallel()
	s := setupIn(t, labtest.NewSpaceIn(t, labtest.NewLab(t)))
	labtest.Must(t, s.Lab.Install(lab.Widget, ""))
	service, widget := s.Service("web"), s.Widget("web", "{}")
	builtIn := s.start(nil).watching()
	custom := s.gate(keys{"kind": "Widget", "field.url": "status.url"}).asked("watch", 3)
	s.Lab.StopAPIServer()
	custom.says("refused the connection")
	started := make(chan error, 1)
	go func() { started <- s.Lab.StartAPIServer(t.Context()) }()
	for len(started) == 0 {
		if peeked := s.plan(keys{"kind": "Widget", "api_version": lab.Widget.APIVersion}); strings.Contains(peeked.answer["reason"], "was not found") {
			t.Errorf("a starting server has lost the kind: %s", peeked.answer["reason"])
		}
	}
	labtest.Must(t, <-started)
	service.Assign(ip)
	builtIn.returnsIP()
	widget.SetStatus(`{"url": "u"}`)
	custom.exits(exitHeld)
}
