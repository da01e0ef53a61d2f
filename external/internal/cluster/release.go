package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Release is the objects of a Helm release's newest revision, and that revision itself.
// List and Watch must not run at the same time as each other.
type Release struct {
	*Client
	query *protocol.Query
	// groups are those of the revision whose Secret has that uid.
	uid    string
	groups []*group
	// watched are the groups of the last list.
	watched []*group
}

// group is the objects of one kind in one namespace, which take one list and one watch.
type group struct {
	target  *Target
	objects map[string]listed
	// version is where its watch starts.
	version string
}

// NewRelease takes a query that protocol.Parse has checked. It makes no request.
func NewRelease(client *Client, query *protocol.Query) *Release {
	return &Release{Client: client, query: query}
}

// Kind stands for the release in messages.
func (r *Release) Kind() kinds.Kind { return kinds.Kind{Name: "Release", Namespaced: true} }

// records asks for no more than the labels of the release's Secrets, or ConfigMaps, or of every release's if name is "".
func (r *Release) records(plural, name string) request {
	selector := "owner=helm"
	if name != "" {
		selector += ",name=" + name
	}
	return request{"/api/v1/namespaces/" + r.query.Namespace + "/" + plural, url.Values{"labelSelector": {selector}}, metadataOnly}
}

// List returns the revision, and once that is deployed, an object for each of its own.
func (r *Release) List(ctx context.Context) (Snapshot, error) {
	page, err := r.list(ctx, r.records("secrets", r.query.Name))
	if err != nil {
		return Snapshot{}, r.withRoleHint(err)
	}
	snapshot, revisions := Snapshot{Version: page.Get("metadata.resourceVersion").Str}, page.Get("items.#.metadata").Array()
	if r.watched = nil; len(revisions) == 0 {
		return snapshot, r.checkOtherStore(ctx)
	}
	newest := slices.MaxFunc(revisions, func(a, b gjson.Result) int {
		return cmp.Compare(a.Get("labels.version").Int(), b.Get("labels.version").Int())
	})
	revision := &status.Revision{Number: newest.Get("labels.version").Int(), Status: newest.Get("labels.status").Str}
	snapshot.Objects = []status.Object{{
		Name: r.query.Name, Namespace: r.query.Namespace, UID: newest.Get("uid").Str, Version: newest.Get("resourceVersion").Str, Revision: revision,
	}}
	if !revision.IsDeployed() {
		return snapshot, nil
	}
	if err := r.readRevision(ctx, newest); err != nil {
		return Snapshot{}, err
	}
	objects, errs := make([][]status.Object, len(r.groups)), make([]error, len(r.groups))
	var lists sync.WaitGroup
	for i, g := range r.groups {
		lists.Go(func() { objects[i], errs[i] = g.list(ctx) })
	}
	lists.Wait()
	r.watched = slices.DeleteFunc(slices.Clone(r.groups), func(g *group) bool { return g.target.kind.IsReadyAtOnce() })
	if snapshot.Objects = append(snapshot.Objects, slices.Concat(objects...)...); slices.ContainsFunc(r.watched, func(g *group) bool { return g.version == "" }) {
		snapshot.Version = ""
	}
	return snapshot, cmp.Or(errs...)
}

func (r *Release) withRoleHint(err error) error {
	if fault := AsFault(err); fault.code == http.StatusForbidden {
		fault.Hints = append(fault.Hints, fmt.Sprintf(
			"Helm keeps a release in a Secret. Grant get, list and watch on secrets in namespace %s, or wait for the release's objects by kind and name.", r.query.Namespace))
	}
	return err
}

const otherStoreHint = "Only a release that Helm keeps in Secrets can be read, which is its default (HELM_DRIVER). Otherwise wait for its objects by kind and name."

func (r *Release) checkOtherStore(ctx context.Context) error {
	if page, _ := r.list(ctx, r.records("configmaps", r.query.Name)); page.Get("items.0").Exists() {
		return &Fault{Problem: "Helm keeps it in ConfigMaps", Hints: []string{otherStoreHint}}
	}
	return nil
}

// readRevision sets the groups, unless they are already this revision's.
func (r *Release) readRevision(ctx context.Context, metadata gjson.Result) error {
	if metadata.Get("uid").Str == r.uid {
		return nil
	}
	name := metadata.Get("name").Str
	secret, err := r.get(ctx, request{path: r.records("secrets", "").path + "/" + name})
	if err != nil {
		return r.withRoleHint(err)
	}
	objects, err := objectsOfRelease(secret.Get("data.release").Str, r.query.Namespace)
	if err != nil {
		return &Fault{Problem: fmt.Sprintf("its Secret %s %v", phrase.OneLine(name), err)}
	}
	var groups []*group
	byPlace := map[[3]string]*group{}
	for _, object := range objects {
		if r.query.Except.Cover(object.kind, object.name) {
			continue
		}
		place := [3]string{object.kind.Group, object.kind.Name, object.namespace}
		if byPlace[place] == nil {
			g, err := r.newGroup(object)
			if err != nil {
				return err
			}
			byPlace[place], groups = g, append(groups, g)
		}
		byPlace[place].objects[object.name], byPlace[place].target.names[object.name] = object, true
	}
	r.uid, r.groups = metadata.Get("uid").Str, groups
	return nil
}

func (r *Release) newGroup(first listed) (*group, error) {
	values := map[string]string{protocol.KeyKind: first.kind.Name, protocol.KeyAPIVersion: first.kind.APIVersion(), protocol.KeyNamespace: first.namespace, protocol.KeyAll: "true"}
	// The rules of readiness are for a built-in kind's preferred version.
	if preferred, builtIn := (kinds.Ref{Word: first.kind.Name, Grouped: true, Group: first.kind.Group}).BuiltIn(); builtIn {
		values[protocol.KeyAPIVersion] = preferred.APIVersion()
	}
	query, err := protocol.Parse(values)
	if err != nil || query.Namespace == protocol.AllNamespaces {
		return nil, &Fault{Problem: "its manifest has no proper kind or namespace for " + phrase.OneLine(first.name)}
	}
	g := &group{target: NewTarget(r.Client, query), objects: map[string]listed{}}
	g.target.names, g.target.kind.Group = map[string]bool{}, first.kind.Group
	return g, nil
}

// list returns every object of the group, found or not.
func (g *group) list(ctx context.Context) ([]status.Object, error) {
	var snapshot Snapshot
	missing := ""
	if !g.target.kind.IsReadyAtOnce() {
		var err error
		if snapshot, err = g.target.List(ctx); err != nil && !AsFault(err).NotServed {
			return nil, err
		} else if missing = notFound; err != nil {
			missing += ": " + AsFault(err).Problem
		}
	}
	byName := map[string]status.Object{}
	for name := range g.objects {
		byName[name] = g.member(status.Object{Name: name}, missing)
	}
	for _, object := range snapshot.Objects {
		byName[object.Name] = g.member(object, "")
	}
	g.version = snapshot.Version
	return slices.Collect(maps.Values(byName)), nil
}

const notFound = "was not found"

func (g *group) member(object status.Object, missing string) status.Object {
	own := g.objects[object.Name]
	if object.Member = (&status.Member{Kind: g.target.kind, Missing: missing, HasTTL: own.hasTTL}); g.target.kind.Namespaced {
		object.Namespace = own.namespace
	}
	return object
}

// Watch delivers each change of an object, until one of the streams ends or the release itself changes.
func (r *Release) Watch(ctx context.Context, version string, deliver func(Change)) error {
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan error, len(r.watched)+1)
	var watches sync.WaitGroup
	defer watches.Wait()
	defer stop()
	for _, g := range r.watched {
		watches.Go(func() {
			ended <- g.target.Watch(ctx, g.version, func(change Change) {
				if !change.Deleted {
					deliver(Change{Object: g.member(change.Object, "")})
				} else if g.target.names[change.Object.Name] {
					deliver(Change{Object: g.member(status.Object{Name: change.Object.Name}, notFound)})
				}
			})
		})
	}
	changed := make(chan struct{})
	noteChange := sync.OnceFunc(func() { close(changed) })
	watches.Go(func() {
		records := r.records("secrets", r.query.Name)
		records.accept = metadataOfOne
		err := r.watch(ctx, records, version, func(string, bool) { noteChange() })
		if isRefused(err) || hasCode(err, http.StatusGone) {
			err = nil
		}
		ended <- err
	})
	select {
	case err := <-ended:
		return err
	case <-changed:
		return nil
	}
}

// NotFoundHints names the releases that the namespace does hold.
func (r *Release) NotFoundHints(ctx context.Context) []string {
	page, _ := r.list(ctx, r.records("secrets", ""))
	names := slices.Compact(slices.Sorted(slices.Values(texts(page.Get("items.#.metadata.labels.name")))))
	if len(names) == 0 {
		return []string{fmt.Sprintf("Namespace %s has no releases.", r.query.Namespace), otherStoreHint}
	}
	return []string{fmt.Sprintf("Namespace %s has these releases: %s", r.query.Namespace, phrase.ListOf(names))}
}
