package cluster

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"k8s.io/apimachinery/pkg/fields"

	"github.com/kubestatus/kubestatus/external/internal/helm"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// group is a release's objects of one kind in one namespace, which take one list and one watch.
type group struct {
	target  *Target
	members map[string]status.Member
	// namespace is the manifest's. The server ignores it for a kind that has none, so it may be any text.
	namespace string
	// deployed is when the revision was made.
	deployed time.Time
	// version is where its watch starts. isPolled says that no watch would show what it waits for.
	version  string
	isPolled bool
}

func newGroup(client *Client, first helm.Object, deployed time.Time) (*group, error) {
	values := map[string]string{protocol.KeyKind: first.Kind.Name, protocol.KeyAPIVersion: first.Kind.APIVersion(), protocol.KeyAll: "true"}
	// The rules of readiness are for a built-in kind's preferred version.
	if preferred, builtIn := (kinds.Ref{Word: first.Kind.Name, Grouped: true, Group: first.Kind.Group}).BuiltIn(); builtIn {
		values[protocol.KeyAPIVersion] = preferred.APIVersion()
	}
	query, err := protocol.Parse(values)
	if err != nil {
		return nil, &Fault{Problem: "its manifest has no proper kind for " + phrase.OneLine(first.Name)}
	}
	if protocol.IsNamespace(first.Namespace) {
		query.Namespace = first.Namespace
	}
	g := &group{target: NewTarget(client, query), members: map[string]status.Member{}, namespace: first.Namespace, deployed: deployed}
	g.target.names, g.target.kind.Group = map[string]bool{}, first.Kind.Group
	g.target.metadataOnly = g.target.kind.IsReadyAtOnce()
	return g, nil
}

func (g *group) add(name string, member status.Member) {
	g.members[name], g.target.names[name] = member, true
}

const notFound = "was not found"

// list returns every object of the group, found or not.
func (g *group) list(ctx context.Context) ([]status.Object, error) {
	snapshot, err := g.target.List(ctx)
	absent := status.Member{Missing: notFound}
	switch {
	case err == nil && g.target.kind.Namespaced && g.target.query.Namespace != g.namespace:
		return nil, &Fault{Problem: "its manifest has no proper namespace for a " + g.target.kind.Name}
	case err == nil:
	case AsFault(err).NotServed:
		absent.Missing += ": " + AsFault(err).Problem
	case g.target.metadataOnly && hasCode(err, http.StatusForbidden):
		absent = status.Member{IsForbidden: true}
	default:
		return nil, err
	}
	g.version, g.isPolled = snapshot.Version, snapshot.Version == "" && !g.target.metadataOnly
	found := map[string]bool{}
	for i, object := range snapshot.Objects {
		found[object.Name], snapshot.Objects[i] = true, g.member(object)
	}
	for name := range g.members {
		if found[name] {
			continue
		}
		object := g.member(status.Object{Name: name})
		object.Member.Missing, object.Member.IsForbidden = absent.Missing, absent.IsForbidden
		if g.target.kind.Is("batch", "Job") {
			if object.Member.JobEnd, err = g.endOfJob(ctx, name); err != nil {
				return nil, err
			}
		}
		g.isPolled = g.isPolled || g.target.metadataOnly && !absent.IsForbidden || object.Member.JobEnd.IsAwaited
		snapshot.Objects = append(snapshot.Objects, object)
	}
	return snapshot.Objects, nil
}

// member also notes a Job that has completed, since it may be gone by the next look.
func (g *group) member(object status.Object) status.Object {
	member := g.members[object.Name]
	if member.Kind = g.target.kind; member.Kind.Namespaced {
		object.Namespace = g.namespace
	}
	if member.Kind.Is("batch", "Job") && object.UID != "" {
		member.JobEnd.IsComplete = object.JSON.Get(`status.conditions.#(type=="Complete").status`).Str == "True"
		g.members[object.Name] = member
	}
	object.Member = &member
	return object
}

// endOfJob reads the events of a Job that is gone. Its controller reports Completed, or a warning for a failure.
func (g *group) endOfJob(ctx context.Context, name string) (status.JobEnd, error) {
	if end := g.members[name].JobEnd; end.IsComplete {
		return end, nil
	}
	selector := fields.Set{"involvedObject.kind": "Job", "involvedObject.name": name}.String()
	events, _, err := g.target.listEvents(ctx, request{path: "/api/v1/namespaces/" + g.namespace + "/events", params: url.Values{"fieldSelector": {selector}}})
	if err != nil && !isRefused(err) {
		return status.JobEnd{}, err
	}
	// An event may be written a little after the Job has gone.
	const eventLag = time.Minute
	if len(events) == 0 {
		return status.JobEnd{IsAwaited: err == nil && g.target.ServerTime().Sub(g.deployed) < eventLag}, nil
	}
	newest := events[len(events)-1]
	isComplete := newest.Reason == "Completed"
	return status.JobEnd{IsComplete: isComplete, IsAwaited: !isComplete && !newest.IsWarning && g.target.ServerTime().Sub(newest.Last) < eventLag, Event: newest.String()}, nil
}

// watch ends when a Job goes that was not seen to complete, so that the next list looks for its events.
func (g *group) watch(ctx context.Context, deliver func(Change)) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err := g.target.Watch(ctx, g.version, func(change Change) {
		if !g.target.names[change.Object.Name] {
			return
		}
		object := g.member(change.Object)
		if change.Deleted {
			object = status.Object{Name: object.Name, Namespace: object.Namespace, Member: object.Member}
			if object.Member.Missing = notFound; object.Member.Kind.Is("batch", "Job") && !object.Member.JobEnd.IsComplete {
				stop()
				return
			}
		}
		deliver(Change{Object: object})
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}
