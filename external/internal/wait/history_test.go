package wait

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/schema"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/verify"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/pause"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// moment is the cluster for one second of a history.
type moment struct {
	// UID is 0 when there is no object.
	UID         int
	IP          string
	Version     int
	Terminating bool
	// Hostname stands in place of IP.
	Hostname string
	// Fault is "", "down" (nothing works), "closed" (watches end), "silent" (watches miss what happens, and
	// then fail) or "deaf" (they miss it for good).
	Fault string
}

func (m moment) objects() []status.Object {
	if m.UID == 0 {
		return nil
	}
	deletion := ""
	if m.Terminating {
		deletion = "2026-01-01T00:00:00Z"
	}
	return []status.Object{status.NewObject(fmt.Sprintf(
		`{"metadata": {"name": "web", "uid": "%d", "resourceVersion": "%d", "deletionTimestamp": %q}, "spec": {"type": "LoadBalancer"}, "status": {"loadBalancer": {"ingress": [{"ip": %q, "hostname": %q}]}}}`,
		m.UID, m.Version, deletion, m.IP, m.Hostname))}
}

// history plays moments on the clock of a synctest bubble. The last one lasts.
type history struct {
	moments []moment
	start   time.Time
	lists   int
}

func (h *history) second() int                          { return int(time.Since(h.start) / time.Second) }
func (h *history) at(i int) moment                      { return h.moments[min(i, len(h.moments)-1)] }
func (*history) String() string                         { return "history" }
func (*history) Kind() kinds.Kind                       { return kinds.Kind{Name: "Service", Namespaced: true} }
func (*history) NotFoundHints(context.Context) []string { return nil }
func (*history) Schema(context.Context, kinds.Kind) (schema.Schema, bool) {
	return schema.Schema{}, false
}
func (*history) Pods(context.Context, string, string) []status.Object               { return nil }
func (*history) Events(context.Context, status.Object) []cluster.Event              { return nil }
func (*history) FollowWarnings(context.Context, status.Object, func(cluster.Event)) {}

var errDown = &cluster.Fault{Problem: "it is down", RetryFor: cluster.UntilTimeout}

func (h *history) List(context.Context) (cluster.Snapshot, error) {
	h.lists++
	if now := h.at(h.second()); now.Fault != "down" {
		return cluster.Snapshot{Objects: now.objects(), Version: "1"}, nil
	}
	return cluster.Snapshot{}, errDown
}

func (h *history) Watch(ctx context.Context, _ string, deliver func(cluster.Change)) error {
	for last := h.at(h.second()); last.Fault != "closed" && pause.For(ctx, time.Second-time.Since(h.start)%time.Second); {
		switch now := h.at(h.second()); {
		case now.Fault == "down":
			return errDown
		case now.Fault == "deaf":
			<-ctx.Done()
		case now.Fault == "silent":
			pause.For(ctx, 10*time.Second)
			return errDown
		case now != last:
			if last.UID != 0 && last.UID != now.UID {
				deliver(cluster.Change{Object: last.objects()[0], Deleted: true})
			}
			for _, object := range now.objects() {
				deliver(cluster.Change{Object: object})
			}
			last = now
		}
	}
	return nil
}

type outcome struct {
	result map[string]string
	err    error
	second int
	lists  int
}

// play waits a minute for Service web. Each of more is a key and its value.
func play(t *testing.T, moments []moment, checks verify.Checks, more ...string) (o outcome) {
	synctest.Test(t, func(t *testing.T) {
		h := &history{moments: moments, start: time.Now()}
		// Off the whole seconds, no timer of the loop's falls together with a change.
		time.Sleep(time.Millisecond)
		verdict, err := newWait(t, h, checks, more...).Until(t.Context())
		o = outcome{verdict.Result, err, h.second(), h.lists}
	})
	return o
}

func newWait(t *testing.T, source Source, checks verify.Checks, more ...string) Wait {
	values := map[string]string{"kind": "Service", "name": "web", "timeout": "60"}
	for pair := range slices.Chunk(more, 2) {
		values[pair[0]] = pair[1]
	}
	query, err := protocol.Parse(values)
	labtest.Must(t, err)
	return Wait{Source: source, Rules: status.Compile(query), Checks: checks, Timeout: query.Timeout}
}

func settle(seconds int) verify.Checks {
	return verify.Checks{Settle: time.Duration(seconds) * time.Second}
}
