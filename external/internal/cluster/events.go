package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/pause"
	"github.com/kubestatus/kubestatus/internal/phrase"
)

// Event is what a controller has said of an object.
type Event struct {
	Reason, Message string
	IsWarning       bool
	Count           int64
	Last            time.Time

	source string
	// version orders the events of one second.
	version uint64
}

// String gives the event as one line, with its age.
func (e Event) String() string {
	label, when := "Event", max(time.Since(e.Last), 0).Round(time.Second).String()+" ago"
	if e.IsWarning {
		label = "Warning"
	}
	if e.Count > 1 {
		when = fmt.Sprintf("%d times, last %s", e.Count, when)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s %s (%s): %s", label, e.Reason, when, e.Message), ": ")
}

// Events returns the object's latest few warnings, oldest first. With no warning it returns the latest other event,
// which may be all that says why a claim is not bound. It returns none if events cannot be read.
func (c *Client) Events(ctx context.Context, object status.Object) []Event {
	events, _, _ := c.listEvents(ctx, eventsOf(object))
	events = merged(events)
	if warnings := latestWarnings(events); len(warnings) > 0 {
		return warnings
	}
	return events[max(len(events)-1, 0):]
}

func latestWarnings(events []Event) []Event {
	const most = 5
	warnings := lists.Filter(events, func(event Event) bool { return event.IsWarning })
	return warnings[max(len(warnings)-most, 0):]
}

// FollowWarnings delivers the object's warnings, past and new, until ctx ends or events turn out to be forbidden.
// It may deliver one again.
func (c *Client) FollowWarnings(ctx context.Context, object status.Object, deliver func(Event)) {
	for {
		warnings, version, err := c.listEvents(ctx, warningsOf(object))
		for _, warning := range latestWarnings(merged(warnings)) {
			deliver(warning)
		}
		if err == nil {
			err = c.watch(ctx, warningsOf(object), version, func(event string, deleted bool) {
				if warning := newEvent(gjson.Parse(event)); !deleted && !warning.isRepair() {
					deliver(warning)
				}
			})
		}
		length := 5 * time.Second
		if err != nil {
			length = max(length, AsFault(err).RetryAfter)
		}
		if isRefused(err) || !pause.For(ctx, length) {
			return
		}
	}
}

// isRepair tells a warning that the API server sends when its own check of allocations races with a new Service.
// Nothing is wrong.
func (e Event) isRepair() bool {
	return e.Reason == "ClusterIPNotAllocated" || e.Reason == "PortNotAllocated"
}

func warningsOf(object status.Object) request {
	return eventsOf(object, fields.OneTermEqualSelector("type", "Warning"))
}

func eventsOf(object status.Object, more ...fields.Selector) request {
	selector := fields.AndSelectors(append([]fields.Selector{fields.OneTermEqualSelector("involvedObject.uid", object.UID)}, more...)...)
	// The events of a cluster-scoped object are kept in the default namespace.
	path := "/api/v1/namespaces/" + cmp.Or(object.Namespace, "default") + "/events"
	return request{path: path, params: url.Values{"fieldSelector": {selector.String()}}}
}

// listEvents puts the oldest first. It reads every page, since the server lists events by name.
func (c *Client) listEvents(ctx context.Context, r request) (events []Event, version string, err error) {
	version, err = c.eachPage(ctx, r, func(items []gjson.Result) bool {
		events = append(events, slices.DeleteFunc(lists.Map(items, newEvent), Event.isRepair)...)
		return true
	})
	slices.SortFunc(events, inOrderOfWriting)
	return events, version, err
}

func inOrderOfWriting(a, b Event) int {
	return cmp.Or(a.Last.Compare(b.Last), cmp.Compare(a.version, b.version))
}

// merged has the last of the events that say the same, with the count of them all.
func merged(events []Event) []Event {
	last := map[Event]Event{}
	for _, event := range events {
		key := Event{Reason: event.Reason, Message: event.Message, IsWarning: event.IsWarning}
		event.Count += last[key].Count
		last[key] = event
	}
	return slices.SortedFunc(maps.Values(last), inOrderOfWriting)
}

// newEvent reads both the old and the new events API's ways of counting and dating.
func newEvent(event gjson.Result) Event {
	last := cmp.Or(event.Get("series.lastObservedTime").Str, event.Get("lastTimestamp").Str, event.Get("eventTime").Str,
		event.Get("metadata.creationTimestamp").Str)
	when, _ := time.Parse(time.RFC3339, last)
	return Event{
		IsWarning: event.Get("type").Str == "Warning",
		Reason:    phrase.OneLine(event.Get("reason").Str),
		Message:   phrase.OneLine(event.Get("message").Str),
		Count:     max(event.Get("series.count").Int(), event.Get("count").Int(), 1),
		Last:      when,
		source:    cmp.Or(event.Get("source.component").Str, event.Get("reportingComponent").Str),
		version:   event.Get("metadata.resourceVersion").Uint(),
	}
}
