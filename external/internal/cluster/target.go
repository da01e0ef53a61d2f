package cluster

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// refusedVerbPause is how long a refused verb is left alone. A server that has just restarted may refuse for a moment.
const refusedVerbPause = 30 * time.Second

// Target is the object that a query names, on one cluster.
// List and Watch must not run at the same time as each other.
type Target struct {
	*Client
	query    *protocol.Query
	selector labels.Selector
	// names narrows a query for all of a kind, unless it is nil.
	names map[string]bool
	// metadataOnly is for objects that only have to exist. They are not watched.
	metadataOnly bool
	ref          kinds.Ref
	kind         kinds.Kind
	// rediscover is set while kind is unknown, or is no longer served.
	rediscover bool
	// late is what the last whole discovery said of a kind that is not served yet.
	late                                 *Fault
	lateSince, noListUntil, noWatchUntil time.Time
}

// Snapshot is the matching objects at one moment.
type Snapshot struct {
	Objects []status.Object
	// Version is where a watch can start, or "" if the objects can only be polled.
	Version string
}

// Change is one event of a watch.
type Change struct {
	Object  status.Object
	Deleted bool
}

// NewTarget takes a query that protocol.Parse has checked. It makes no request.
func NewTarget(client *Client, query *protocol.Query) *Target {
	t := &Target{Client: client, query: query}
	t.ref, _ = kinds.ParseRef(query.Kind, query.APIVersion)
	t.selector, _ = labels.Parse(query.Selector)
	var builtIn bool
	if t.kind, builtIn = t.ref.BuiltIn(); !builtIn {
		t.kind, t.rediscover = kinds.Kind{Name: t.ref.Word, Namespaced: true}, true
	}
	return t
}

// Kind returns the kind as far as it is known. Until the server has been asked, a custom kind has only a name.
func (t *Target) Kind() kinds.Kind { return t.kind }

// List returns the matching objects as they are now, never from a cache.
func (t *Target) List(ctx context.Context) (Snapshot, error) {
	if !t.rediscover {
		snapshot, err := t.read(ctx)
		if !hasCode(err, http.StatusNotFound) {
			return snapshot, err
		}
		t.rediscover = true
	}
	kind, err := t.discoverKind(ctx)
	if err != nil {
		return Snapshot{}, t.unlessAbsent(AsFault(err))
	}
	// Keeping the group means that a CRD which goes away is waited for, and that no namesake takes its place.
	t.kind, t.ref, t.rediscover = kind, t.ref.InGroup(kind.Group), false
	return t.read(ctx)
}

// unlessAbsent returns nil if the wait is for no object and their CRD is gone, since every object went with it.
func (t *Target) unlessAbsent(fault *Fault) error {
	if !t.query.Absent || !fault.NotServed {
		return fault
	}
	if fault.hasNoSuchKind {
		return nil
	}
	// Here "not found" is the goal, so it must not be the words for a failure.
	fault.NotServed, fault.RetryFor = false, 0
	return fault
}

func (t *Target) read(ctx context.Context) (Snapshot, error) {
	if time.Now().After(t.noListUntil) {
		snapshot, err := t.listAll(ctx)
		if !isRefused(err) || t.query.Name == "" {
			return snapshot, t.withRoleHint(err)
		}
	}
	object, err := t.get(ctx, request{path: pathOf(t.kind, t.query.Namespace) + "/" + t.query.Name})
	var snapshot Snapshot
	switch {
	case err == nil && !object.Get("metadata.name").Exists():
		return snapshot, t.notKubernetes()
	case err == nil:
		snapshot.Objects = t.appendMatch(nil, object.Raw)
	case !hasCode(err, http.StatusNotFound) || AsFault(err).aboutName == "":
		t.noListUntil = time.Time{}
		return snapshot, t.withRoleHint(err)
	}
	if time.Now().After(t.noListUntil) {
		t.noListUntil = time.Now().Add(refusedVerbPause)
	}
	t.answered.Store(true)
	return snapshot, nil
}

func (t *Target) listAll(ctx context.Context) (snapshot Snapshot, err error) {
	r := t.request()
	if t.metadataOnly {
		r.accept = metadataOnly
	}
	// Two live objects fail a wait for one, however many more there are, unless it may pass over some Services.
	needsEveryPage := t.query.All || t.query.Absent || t.kind.Is("", "Service")
	if !needsEveryPage {
		r.params.Set("limit", "50")
	}
	snapshot.Version, err = t.eachPage(ctx, r, func(items []gjson.Result) bool {
		for _, item := range items {
			snapshot.Objects = t.appendMatch(snapshot.Objects, item.Raw)
		}
		return len(snapshot.Objects) <= protocol.MaxObjects && (needsEveryPage || len(lists.Filter(snapshot.Objects, isLive)) < 2)
	})
	if err != nil {
		return Snapshot{}, err
	} else if time.Now().Before(t.noWatchUntil) {
		snapshot.Version = ""
	}
	return snapshot, nil
}

// Watch delivers each change after a snapshot's version, until the stream ends.
func (t *Target) Watch(ctx context.Context, version string, deliver func(Change)) error {
	err := t.watch(ctx, t.request(), version, func(document string, deleted bool) {
		object := status.NewObject(document)
		if deleted || t.matches(object) {
			deliver(Change{object, deleted})
		}
	})
	if isRefused(err) {
		t.noWatchUntil = time.Now().Add(refusedVerbPause)
		return nil
	}
	if hasCode(err, http.StatusGone) || hasCode(err, http.StatusNotFound) {
		return nil
	}
	return err
}

func (t *Target) request() request {
	r := request{path: pathOf(t.kind, t.query.Namespace), params: url.Values{}}
	if t.query.Name != "" {
		r.params.Set("fieldSelector", fields.OneTermEqualSelector("metadata.name", t.query.Name).String())
	} else if t.query.FieldSelector != "" {
		r.params.Set("fieldSelector", t.query.FieldSelector)
	}
	if t.query.Selector != "" {
		r.params.Set("labelSelector", t.selector.String())
	}
	return r
}

// pathOf is where the kind's objects are: in the namespace, or in all of them if it is "*".
func pathOf(kind kinds.Kind, namespace string) string {
	path := groupPath(kind.Group, kind.Version)
	if kind.Namespaced && namespace != protocol.AllNamespaces {
		path += "/namespaces/" + namespace
	}
	return path + "/" + kind.Plural
}

// appendMatch restores the kind that a list's items lack, so that a path reads the same from a list and a watch.
func (t *Target) appendMatch(objects []status.Object, document string) []status.Object {
	if rest, ok := strings.CutPrefix(document, "{"); ok && !gjson.Get(document, "kind").Exists() {
		document = fmt.Sprintf(`{"apiVersion":%q,"kind":%q,%s`, t.kind.APIVersion(), t.kind.Name, rest)
	}
	if object := status.NewObject(document); t.matches(object) {
		return append(objects, object)
	}
	return objects
}

// matches repeats the server's filter, because some aggregated APIs and proxies ignore selectors.
func (t *Target) matches(object status.Object) bool {
	if t.query.Name != "" {
		return object.Name == t.query.Name
	}
	if t.names != nil {
		return t.names[object.Name]
	}
	set := labels.Set{}
	for name, value := range object.JSON.Get("metadata.labels").Map() {
		set[name] = value.Str
	}
	return object.Name != "" && t.selector.Matches(set)
}

func (t *Target) withRoleHint(err error) error {
	verbs, place := "get, list and watch", "with a ClusterRole"
	if t.query.Name == "" {
		verbs = "list and watch"
	}
	if t.kind.Namespaced && t.query.Namespace != protocol.AllNamespaces {
		place = "in namespace " + t.query.Namespace
	}
	return ifForbidden(err, "Grant %s on %s %s.", verbs, t.kind.Resource(), place)
}

func isLive(object status.Object) bool { return !object.Terminating }
