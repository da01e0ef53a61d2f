package cluster

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/helm"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/pause"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// mostAtOnce bounds the requests under way, since a server gives an ordinary user only a share of its attention.
const mostAtOnce = 8

// Release is the objects of a Helm release's newest revision, and that revision itself.
// List and Watch must not run at the same time as each other.
type Release struct {
	*Client
	query *protocol.Query
	// groups and own are those of the revision whose Secret has that uid.
	uid    string
	groups []*group
	own    status.Revision
	// watched are the groups of the last list.
	watched []*group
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

// revisions returns the metadata of the release's Secrets, the newest first, and where a watch of them starts.
func (r *Release) revisions(ctx context.Context) (revisions []gjson.Result, version string, err error) {
	page, err := r.list(ctx, r.records("secrets", r.query.Name))
	revisions = page.Get("items.#.metadata").Array()
	slices.SortFunc(revisions, func(a, b gjson.Result) int { return cmp.Compare(numberOf(b), numberOf(a)) })
	return revisions, page.Get("metadata.resourceVersion").Str, r.withRoleHint(err)
}

func numberOf(revision gjson.Result) int64 { return revision.Get("labels.version").Int() }

func wasDeployed(revision gjson.Result) bool {
	return slices.Contains([]string{"deployed", "superseded"}, revision.Get("labels.status").Str)
}

// HasBeenDeployed reports whether a release of that name has ever been installed with success.
func (r *Release) HasBeenDeployed(ctx context.Context) (bool, error) {
	revisions, _, err := r.revisions(ctx)
	return slices.ContainsFunc(revisions, wasDeployed), err
}

// List returns the revision, and once that is deployed, an object for each of its own.
func (r *Release) List(ctx context.Context) (Snapshot, error) {
	revisions, version, err := r.revisions(ctx)
	if r.watched = nil; err != nil {
		return Snapshot{}, err
	} else if len(revisions) == 0 {
		return Snapshot{Version: version}, r.checkOtherStore(ctx)
	}
	newest, revision := revisions[0], &status.Revision{}
	if newest.Get("labels.status").Str == "deployed" {
		if err := r.readRevision(ctx, revisions); err != nil {
			return Snapshot{}, err
		}
		*revision = r.own
	}
	revision.Number, revision.Status = numberOf(newest), newest.Get("labels.status").Str
	snapshot := Snapshot{Version: version, Objects: []status.Object{{
		Name: r.query.Name, Namespace: r.query.Namespace, UID: newest.Get("uid").Str, Version: newest.Get("resourceVersion").Str, Revision: revision,
	}}}
	if !revision.IsDeployed() {
		return snapshot, nil
	}
	objects := make([][]status.Object, len(r.groups))
	err = inParallel(ctx, len(r.groups), func(ctx context.Context, i int) (err error) {
		objects[i], err = r.groups[i].list(ctx)
		return err
	})
	r.watched = slices.DeleteFunc(slices.Clone(r.groups), func(g *group) bool { return g.target.metadataOnly })
	if snapshot.Objects = append(snapshot.Objects, slices.Concat(objects...)...); slices.ContainsFunc(r.groups, func(g *group) bool { return g.isPolled }) {
		snapshot.Version = ""
	}
	return snapshot, err
}

func (r *Release) withRoleHint(err error) error {
	return ifForbidden(err, "Helm keeps a release in a Secret. Grant get, list and watch on secrets in namespace %s, or wait for the release's objects by kind and name.", r.query.Namespace)
}

const otherStoreHint = "Only a release that Helm keeps in Secrets can be read, which is its default (HELM_DRIVER). Otherwise wait for its objects by kind and name."

func (r *Release) checkOtherStore(ctx context.Context) error {
	if page, _ := r.list(ctx, r.records("configmaps", r.query.Name)); page.Get("items.0").Exists() {
		return &Fault{Problem: "Helm keeps it in ConfigMaps", Hints: []string{otherStoreHint}}
	}
	return nil
}

// readRevision sets the groups, unless they are already the newest revision's.
func (r *Release) readRevision(ctx context.Context, revisions []gjson.Result) error {
	if revisions[0].Get("uid").Str == r.uid {
		return nil
	}
	record, objects, err := r.read(ctx, revisions[0])
	if err != nil {
		return err
	}
	objects = slices.DeleteFunc(objects, func(object helm.Object) bool { return r.query.Except.Cover(object.Kind, object.Name) })
	changed, err := r.changes(ctx, objects, revisions)
	if err != nil {
		return err
	}
	var groups []*group
	byPlace := map[[3]string]*group{}
	for _, object := range objects {
		place := [3]string{object.Kind.Group, object.Kind.Name, object.Namespace}
		if byPlace[place] == nil {
			if byPlace[place], err = newGroup(r.Client, object, createdAt(revisions[0])); err != nil {
				return err
			}
			groups = append(groups, byPlace[place])
		}
		at := changed[identityOf(object)]
		byPlace[place].add(object.Name, status.Member{SwitchedOff: object.SwitchedOff, Changed: at, IsChangedLast: at.Equal(createdAt(revisions[0]))})
	}
	r.uid, r.groups, r.own = revisions[0].Get("uid").Str, groups, status.Revision{FirstDeployed: record.FirstDeployed, IsRollback: record.IsRollback}
	return nil
}

func createdAt(revision gjson.Result) time.Time { return revision.Get("creationTimestamp").Time() }

func identityOf(object helm.Object) [4]string {
	return [4]string{object.Kind.Group, object.Kind.Name, object.Namespace, object.Name}
}

func (r *Release) read(ctx context.Context, revision gjson.Result) (*helm.Record, []helm.Object, error) {
	name := revision.Get("name").Str
	secret, err := r.get(ctx, request{path: r.records("secrets", "").path + "/" + name})
	if err != nil {
		return nil, nil, r.withRoleHint(err)
	}
	var objects []helm.Object
	record, err := helm.Unpack(secret.Get("data.release").Str)
	if err == nil {
		objects, err = record.Objects(ctx)
	}
	if err != nil {
		return nil, nil, &Fault{Problem: fmt.Sprintf("its Secret %s %v", phrase.OneLine(name), err)}
	}
	for i := range objects {
		objects[i].Namespace = cmp.Or(objects[i].Namespace, record.Namespace, r.query.Namespace)
	}
	return record, objects, nil
}

// changes says when each object's deciding parts last changed: in the newest revision, or in one so recent that its
// controller may not have answered yet.
func (r *Release) changes(ctx context.Context, objects []helm.Object, revisions []gjson.Result) (map[[4]string]time.Time, error) {
	deciding, changed := map[[4]string]string{}, map[[4]string]time.Time{}
	for _, object := range objects {
		if object.Deciding != "" {
			deciding[identityOf(object)] = object.Deciding
		}
	}
	revisions = lists.Filter(revisions, wasDeployed)
	for i, earlier := range revisions[1:] {
		if len(deciding) == 0 || i > 0 && r.ServerTime().Sub(createdAt(revisions[i])) > r.query.MoveTimeout {
			break
		}
		_, before, err := r.read(ctx, earlier)
		if err != nil && AsFault(err).RetryFor > 0 && !hasCode(err, http.StatusNotFound) {
			return nil, err
		}
		for _, object := range before {
			if now, isKept := deciding[identityOf(object)]; isKept && now != object.Deciding {
				changed[identityOf(object)] = createdAt(revisions[i])
				delete(deciding, identityOf(object))
			}
		}
	}
	return changed, nil
}

// Watch delivers each change of an object, until one of the streams ends or the release itself changes.
func (r *Release) Watch(ctx context.Context, version string, deliver func(Change)) error {
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan error, len(r.watched)+1)
	var watches sync.WaitGroup
	defer watches.Wait()
	defer stop()
	for i, g := range r.watched {
		watches.Go(func() {
			// Like lists, watches take the server's attention while they start.
			pause.For(ctx, time.Duration(i/mostAtOnce)*10*time.Millisecond)
			ended <- patiently(ctx, func() error { return g.watch(ctx, deliver) })
		})
	}
	watches.Go(func() {
		records := r.records("secrets", r.query.Name)
		records.accept = metadataOfOne
		err := r.watch(ctx, records, version, func(string, bool) { stop() })
		if isRefused(err) || hasCode(err, http.StatusGone) {
			err = nil
		}
		ended <- err
	})
	if err := <-ended; ctx.Err() == nil {
		return err
	}
	return nil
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
