package cluster

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/internal/teardown"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Leftovers is the objects that hold up a destroy. List and Watch must not run at the same time as each other.
type Leftovers struct {
	*Release
	scope *teardown.Scope
	// served has one version of each kind. It is nil until a list has found the release uninstalled.
	served []kinds.Kind
	// places are where something may yet be left.
	places []*place
	// unread stands for each kind or API that could not be listed.
	unread []status.Object
	// watched is for one object that holds, since all must go.
	watched request
}

// place is one kind in one namespace, or in all of them, with what its last list found.
type place struct {
	kind      kinds.Kind
	namespace string
	objects   []teardown.Object
	version   string
	isUnread  bool
}

// NewLeftovers takes a query for a teardown, or for the absence of a release. It makes no request.
func NewLeftovers(client *Client, query *protocol.Query) *Leftovers {
	return &Leftovers{Release: NewRelease(client, query), scope: teardown.NewScope(query)}
}

// List returns the release's revision while it is installed, and after that each object that is left.
func (l *Leftovers) List(ctx context.Context) (Snapshot, error) {
	var snapshot Snapshot
	if !l.query.Teardown {
		revisions, version, err := l.revisions(ctx)
		if err != nil {
			return snapshot, err
		}
		if len(revisions) > 0 {
			revision := &status.Revision{Number: numberOf(revisions[0]), Status: revisions[0].Get("labels.status").Str}
			snapshot.Objects = []status.Object{{Name: l.query.Name, Namespace: l.query.Namespace, Revision: revision}}
			if revision.IsInstalled() {
				l.served, l.watched, snapshot.Version = nil, l.records("secrets", l.query.Name), version
				return snapshot, nil
			}
		}
	}
	if l.served == nil {
		if err := l.findPlaces(ctx); err != nil {
			return Snapshot{}, err
		}
	}
	if err := l.readPlaces(ctx); err != nil {
		return Snapshot{}, err
	}
	find := l.ownerFinder(ctx)
	for _, p := range l.places {
		for _, each := range p.objects {
			reason, err := l.scope.Holds(each, find)
			if err != nil {
				return Snapshot{}, err
			} else if reason == "" {
				continue
			}
			object := status.NewObject(each.JSON.Raw)
			object.Member = &status.Member{Kind: p.kind, Left: reason}
			if snapshot.Objects = append(snapshot.Objects, object); snapshot.Version == "" {
				selector := fields.OneTermEqualSelector("metadata.name", object.Name).String()
				snapshot.Version, l.watched = p.version, request{path: pathOf(p.kind, object.Namespace), params: url.Values{"fieldSelector": {selector}}}
			}
		}
	}
	snapshot.Objects = append(snapshot.Objects, l.unread...)
	return snapshot, nil
}

func (l *Leftovers) findPlaces(ctx context.Context) error {
	served, down, err := l.allKinds(ctx)
	if err != nil {
		return err
	}
	l.places, l.unread = nil, nil
	for _, api := range down {
		l.addUnread(api)
	}
	for _, kind := range served {
		if slices.ContainsFunc(l.served, func(other kinds.Kind) bool { return other.Is(kind.Group, kind.Name) }) {
			continue
		}
		l.served = append(l.served, kind)
		namespaces := []string{protocol.AllNamespaces}
		if l.query.Teardown && kind.Namespaced {
			namespaces = strings.Split(l.query.Namespace, ",")
		}
		for _, namespace := range namespaces {
			if teardown.IsCostly(kind) || !l.query.Teardown && kind.Name != "Event" {
				l.places = append(l.places, &place{kind: kind, namespace: namespace})
			}
		}
	}
	return nil
}

func (l *Leftovers) addUnread(name string) {
	l.unread = append(l.unread, status.Object{Name: name, Member: &status.Member{IsForbidden: true}})
}

// readPlaces drops each that has nothing and can get nothing more, so only the first list asks for every kind.
func (l *Leftovers) readPlaces(ctx context.Context) error {
	if err := inParallel(ctx, len(l.places), func(ctx context.Context, i int) error { return l.readPlace(ctx, l.places[i]) }); err != nil {
		return err
	}
	l.places = slices.DeleteFunc(l.places, func(p *place) bool {
		for _, object := range p.objects {
			l.scope.Notice(object)
		}
		if p.isUnread {
			l.addUnread(p.kind.Resource())
		}
		return p.isUnread || len(p.objects) == 0 && !teardown.IsCostly(p.kind)
	})
	return nil
}

func (l *Leftovers) readPlace(ctx context.Context, p *place) (err error) {
	r, isCostly := request{pathOf(p.kind, p.namespace), url.Values{}, metadataOnly}, teardown.IsCostly(p.kind)
	if teardown.NeedsWholeObjects(p.kind) {
		r.accept = ""
	} else if !isCostly {
		r.params.Set("labelSelector", "app.kubernetes.io/managed-by=Helm")
	}
	p.objects = nil
	p.version, err = l.eachPage(ctx, r, func(items []gjson.Result) bool {
		for _, item := range items {
			if object := (teardown.Object{Kind: p.kind, JSON: item}); isCostly || l.scope.IsOfRelease(object) {
				p.objects = append(p.objects, object)
			}
		}
		return true
	})
	switch isForbidden := hasCode(err, http.StatusForbidden); {
	case isForbidden && !l.query.Teardown && p.kind.Namespaced && p.namespace != l.query.Namespace:
		p.namespace = l.query.Namespace
		return l.readPlace(ctx, p)
	case isForbidden && l.query.Teardown && p.kind.Is("", "Service"):
		return ifForbidden(err, "Grant list and watch on services, or name the namespaces in which you may list them.")
	case isForbidden, isDownAddOn(p.kind, err):
		p.isUnread = true
	case !hasCode(err, http.StatusNotFound) && !hasCode(err, http.StatusMethodNotAllowed):
		return err
	}
	return nil
}

// isDownAddOn tells a kind whose API server or conversion webhook the destroy may have removed.
func isDownAddOn(kind kinds.Kind, err error) bool {
	return err != nil && AsFault(err).code >= http.StatusInternalServerError && !kinds.IsBuiltInGroup(kind.Group) && !teardown.IsCostly(kind)
}

// ownerFinder asks for each owner once, and not for one that has just been listed. One that it may not read counts as there.
func (l *Leftovers) ownerFinder(ctx context.Context) teardown.FindOwner {
	known := map[string]*teardown.Object{}
	for _, p := range l.places {
		for i, object := range p.objects {
			known[object.JSON.Get("metadata.uid").Str] = &p.objects[i]
		}
	}
	return func(owner teardown.Owner) (*teardown.Object, error) {
		key := cmp.Or(owner.UID, owner.Namespace+"/"+owner.Name)
		if found, isKnown := known[key]; isKnown {
			return found, nil
		}
		i := slices.IndexFunc(l.served, func(kind kinds.Kind) bool { return kind.Is(owner.Group, owner.Kind) })
		if i < 0 || l.served[i].Namespaced && !protocol.IsNamespace(owner.Namespace) || strings.Contains(owner.Name, "/") {
			return &teardown.Object{}, nil
		}
		reply, err := l.get(ctx, request{path: pathOf(l.served[i], owner.Namespace) + "/" + owner.Name, accept: metadataOfOne})
		switch {
		case hasCode(err, http.StatusNotFound), err == nil && owner.UID != "" && reply.Get("metadata.uid").Str != owner.UID:
			known[key] = nil
		case err == nil, isRefused(err), isDownAddOn(l.served[i], err):
			known[key] = &teardown.Object{Kind: l.served[i], JSON: reply}
		default:
			return nil, err
		}
		return known[key], nil
	}
}

// Watch delivers nothing. It ends when the watched object changes, or when the count of the others is worth a new list.
func (l *Leftovers) Watch(ctx context.Context, version string, _ func(Change)) error {
	ctx, stop := context.WithTimeout(ctx, 10*time.Second)
	defer stop()
	l.watched.accept = metadataOfOne
	// The list that follows reports any fault.
	_ = l.watch(ctx, l.watched, version, func(string, bool) { stop() })
	return nil
}
