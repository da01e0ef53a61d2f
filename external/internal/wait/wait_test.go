package wait

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/verify"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/lab/property"
	"github.com/kubestatus/kubestatus/internal/pause"
)

// A history costs microseconds, and the rare ones matter. -rapid.checks still wins.
func init() { _ = flag.Set("rapid.checks", "2000") }

func TestNoHistoryYieldsAValueThatNoLiveObjectHolds(t *testing.T) {
	anyMoment := rapid.Custom(func(rt *rapid.T) moment {
		return moment{
			UID:         rapid.IntRange(0, 2).Draw(rt, "uid"),
			IP:          rapid.SampledFrom([]string{"", "", "192.0.2.1", "192.0.2.2"}).Draw(rt, "ip"),
			Terminating: rapid.IntRange(0, 3).Draw(rt, "terminating") == 3,
			Fault:       rapid.SampledFrom([]string{"", "", "", "down", "closed", "silent"}).Draw(rt, "fault"),
		}
	})
	property.Check(t, func(rt *rapid.T) {
		h := history{moments: rapid.SliceOfN(anyMoment, 1, 20).Draw(rt, "moments")}
		o := play(t, h.moments, settle(rapid.IntRange(0, 3).Draw(rt, "settle")))
		holds := func(m moment) bool { return m.UID != 0 && m.IP != "" && !m.Terminating }
		if now := h.at(o.second); o.err == nil && (!holds(now) || o.result["ip"] != now.IP || o.result["uid"] != fmt.Sprint(now.UID)) {
			rt.Fatalf("returned %v at second %d", o.result, o.second)
		}
		if last := h.at(60); o.err != nil && holds(last) && last.Fault != "down" {
			rt.Fatalf("missed the lasting address: %v", o.err)
		}
		if o.lists > 80 {
			rt.Fatalf("listed %d times in a minute", o.lists)
		}
	})
}

func TestSettleStartsAgain(t *testing.T) {
	steady := moment{UID: 1, IP: "192.0.2.1"}
	for name, upset := range map[string]moment{
		"a new address": {UID: 1, IP: "192.0.2.2"},
		"no address":    {UID: 1},
		"a new object":  {UID: 2, IP: "192.0.2.1"},
		"an outage":     {UID: 1, IP: "192.0.2.1", Fault: "down"},
	} {
		if o := play(t, []moment{steady, steady, upset, steady}, settle(3)); o.result["ip"] != steady.IP || o.second != 6 {
			t.Errorf("after %s: %+v", name, o)
		}
	}
}

func TestPassedChecksCountOnlyOnceAFreshListAgrees(t *testing.T) {
	// The watch misses the move, so only the list can show it.
	o := play(t, []moment{{UID: 1, IP: "192.0.2.1"}, {UID: 1, IP: "192.0.2.2", Fault: "silent"}}, settle(3))
	labtest.Equal(t, "the address and the second", []any{o.result["ip"], o.second}, []any{"192.0.2.2", 6})
}

// lateChange has a change to deliver whenever it is watched, and has moved on by the second list.
type lateChange struct{ history }

func (s *lateChange) List(context.Context) (cluster.Snapshot, error) {
	s.lists++
	return cluster.Snapshot{Objects: s.at(s.lists - 1).objects(), Version: "1"}, nil
}

func (s *lateChange) Watch(ctx context.Context, _ string, deliver func(cluster.Change)) error {
	for object := s.at(s.lists - 1).objects()[0]; ctx.Err() == nil; {
		deliver(cluster.Change{Object: object})
	}
	return nil
}

func TestWatchEventNeverConfirmsAPass(t *testing.T) {
	// Events come without a pause, so one is always racing the report of the pass.
	for range 50 {
		source := &lateChange{history{moments: []moment{{UID: 1, IP: "192.0.2.1"}, {UID: 1, IP: "192.0.2.2"}}}}
		result, err := newWait(t, source, verify.Checks{Settle: time.Millisecond}).Until(t.Context())
		labtest.Must(t, err)
		labtest.Equal(t, "the address", result.Result["ip"], "192.0.2.2")
	}
}

func TestNewAddressIsProbedAgain(t *testing.T) {
	var probed []string
	checks := verify.Checks{Probe: func(ctx context.Context, address string) error {
		if pause.For(ctx, 2*time.Second) {
			probed = append(probed, address)
		}
		return nil
	}}
	o := play(t, []moment{{UID: 1, IP: "192.0.2.1"}, {UID: 1, IP: "192.0.2.2"}}, checks)
	labtest.Equal(t, "what was probed to the end", probed, []string{o.result["ip"]})
	labtest.Equal(t, "the address", o.result["ip"], "192.0.2.2")
}

func TestLookingOnceStillResolvesAndProbes(t *testing.T) {
	checks := verify.Checks{
		Resolve: func(ctx context.Context, _ string) ([]netip.Addr, error) {
			pause.For(ctx, time.Second)
			return []netip.Addr{netip.MustParseAddr("192.0.2.7")}, nil
		},
		Probe: func(context.Context, string) error { return nil },
	}
	moments := []moment{{UID: 1, Hostname: "LB.example.com"}}
	labtest.Equal(t, "the address", play(t, moments, checks, "resolve", "true", "timeout", "0").result["ip"], "192.0.2.7")
	checks.Probe = func(context.Context, string) error { return errors.New("it answered 503") }
	labtest.Contains(t, fmt.Sprint(play(t, moments, checks, "resolve", "true", "timeout", "0").err), "does not pass the probe.", "it answered 503")
}

func TestFailedVerdictEndsTheWaitAtOnce(t *testing.T) {
	o := play(t, []moment{{UID: 1}, {UID: 1, Hostname: "a-1.elb.eu-west-1.amazonaws.com"}}, verify.Checks{}, "address", "ip")
	labtest.Contains(t, fmt.Sprint(o.err), "will never have an IP address")
	labtest.Equal(t, "the second", o.second, 1)
}

func TestPeekLooksOnceWithoutProbeOrSettle(t *testing.T) {
	checks := verify.Checks{Settle: time.Hour, Probe: func(context.Context, string) error { return errors.New("down") }}
	for now, want := range map[moment]bool{{UID: 1, IP: "192.0.2.1"}: true, {UID: 1}: false, {}: false} {
		synctest.Test(t, func(t *testing.T) {
			h := &history{moments: []moment{now, {UID: 1, IP: "192.0.2.2"}}, start: time.Now()}
			peeked := newWait(t, h, checks).Peek(t.Context())
			labtest.Equal(t, "the address, and whether there is a reason", []any{peeked.Values["ip"], peeked.Reason == ""}, []any{now.IP, want})
			labtest.Equal(t, "lists and seconds", []int{h.lists, h.second()}, []int{1, 0})
		})
	}
}

func TestDeletedObjectIsForgotten(t *testing.T) {
	o := play(t, []moment{{UID: 1}, {}}, verify.Checks{})
	labtest.Contains(t, fmt.Sprint(o.err), "was not found")
}

func TestPeekRetriesABlipButNoMore(t *testing.T) {
	down, up := moment{Fault: "down"}, moment{UID: 1, IP: "192.0.2.1"}
	for seconds, want := range map[int]string{3: "", 30: "Service default/web could not be read: it is down."} {
		synctest.Test(t, func(t *testing.T) {
			h := &history{moments: append(slices.Repeat([]moment{down}, seconds), up), start: time.Now()}
			peeked := newWait(t, h, verify.Checks{}).Peek(t.Context())
			labtest.Equal(t, "the headline", strings.Split(peeked.Reason, "\n")[0], want)
			labtest.Equal(t, "it ended within 8 s", h.second() < 8, true)
		})
	}
}

func TestPeekTellsAFailedLookupFromAMissingName(t *testing.T) {
	for err, unreadable := range map[error]bool{verify.ErrNoAnswer: true, errors.New("no such name"): false} {
		synctest.Test(t, func(t *testing.T) {
			h := &history{moments: []moment{{UID: 1, Hostname: "lb.example.com"}}, start: time.Now()}
			checks := verify.Checks{Resolve: func(context.Context, string) ([]netip.Addr, error) { return nil, err }}
			peeked := newWait(t, h, checks, "resolve", "true").Peek(t.Context())
			labtest.Equal(t, err.Error(), []bool{peeked.Finding == Unreadable, peeked.Finding != NotYet, h.second() > 0}, []bool{unreadable, unreadable, unreadable})
		})
	}
}

func TestSettleStartsAgainAfterAChangeThatTheWatchMissed(t *testing.T) {
	o := play(t, []moment{{UID: 1, IP: "192.0.2.1"}, {UID: 1, IP: "192.0.2.2", Version: 1, Fault: "deaf"}, {UID: 1, IP: "192.0.2.1", Version: 2}}, settle(3))
	labtest.Equal(t, "the address and the second", []any{o.result["ip"], o.second}, []any{"192.0.2.1", 6})
}

func TestWatchThatSendsNothingIsFoundOut(t *testing.T) {
	moments := []moment{{UID: 1}, {UID: 1, IP: "192.0.2.1", Fault: "deaf"}}
	for timeout, want := range map[string]int{"30s": 30, "1h": 180} {
		o := play(t, moments, verify.Checks{}, "timeout", timeout)
		labtest.Equal(t, "the address and the second", []any{o.result["ip"], o.second}, []any{"192.0.2.1", want})
	}
}

type notes []string

func (*notes) State(string)       {}
func (n *notes) Note(line string) { *n = append(*n, line) }

func TestFloodOfWarningsIsCut(t *testing.T) {
	var shown notes
	r := &reporter{progress: &shown}
	for i := range 500 {
		r.noteOnce(fmt.Sprint(i), "a warning")
	}
	labtest.Equal(t, "lines", len(shown), 21)
}

type states []string

func (s *states) State(line string) { *s = append(*s, line) }
func (*states) Note(string)         {}

func TestFloodOfStatesIsCut(t *testing.T) {
	var shown states
	r := &reporter{progress: &shown}
	for i := range 5000 {
		r.setState(fmt.Sprint(i))
	}
	labtest.Equal(t, "lines", len(shown), 20)
}
