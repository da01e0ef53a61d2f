package cluster

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/external/internal/schema"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
	"github.com/kubestatus/kubestatus/internal/spelling"
)

// pageLimit bounds each list that only explains a failure.
const pageLimit = "500"

// These ask for no more than the metadata, in a list and in a watch.
const (
	metadataOnly  = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,"
	metadataOfOne = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,"
)

// Schema returns the kind's schema as the server publishes it.
func (c *Client) Schema(ctx context.Context, kind kinds.Kind) (schema.Schema, bool) {
	document, err := c.get(ctx, request{path: "/openapi/v3" + groupPath(kind.Group, kind.Version)})
	if err != nil {
		return schema.Schema{}, false
	}
	return schema.FromOpenAPI(kind, []byte(document.Raw))
}

// Pods returns the first page of the pods that have those labels, or none if they cannot be read.
func (c *Client) Pods(ctx context.Context, namespace, selector string) []status.Object {
	page, _ := c.list(ctx, request{path: "/api/v1/namespaces/" + namespace + "/pods", params: url.Values{"labelSelector": {selector}, "limit": {pageLimit}}})
	return lists.Map(page.Get("items").Array(), func(item gjson.Result) status.Object { return status.NewObject(item.Raw) })
}

// NotFoundHints returns hints for an object that is not found: what its namespace does hold, and where else it is.
func (t *Target) NotFoundHints(ctx context.Context) []string {
	var hints []string
	page, err := t.list(ctx, request{pathOf(t.kind, t.query.Namespace), url.Values{"limit": {pageLimit}}, metadataOnly})
	if err != nil {
		return nil
	}
	names := texts(page.Get("items.#.metadata.name"))
	place := "The cluster"
	inOneNamespace := t.kind.Namespaced && t.query.Namespace != protocol.AllNamespaces
	if inOneNamespace {
		place = "Namespace " + t.query.Namespace
	}
	switch near := nearNames(t.query.Name, names); {
	case len(near) > 0:
		hints = append(hints, "Near names: "+phrase.ListOf(near))
	case len(names) > 0:
		hints = append(hints, fmt.Sprintf("%s has these %s: %s", place, t.kind.Plural, phrase.ListOf(names)))
	default:
		hints = append(hints, fmt.Sprintf("%s has no %s.", place, t.kind.Plural))
	}
	if !inOneNamespace {
		return hints
	}
	everywhere := t.request()
	everywhere.path, everywhere.accept = pathOf(t.kind, protocol.AllNamespaces), metadataOnly
	everywhere.params.Set("limit", "20")
	if page, err = t.list(ctx, everywhere); err == nil {
		others := slices.DeleteFunc(texts(page.Get("items.#.metadata.namespace")), func(ns string) bool { return ns == t.query.Namespace })
		if len(others) > 0 {
			hints = append(hints, "Other namespaces that have one: "+phrase.ListOf(slices.Compact(others)))
		}
	}
	return hints
}

// nearNames ranks a misspelling first, then names by how much of the wanted one they hold, as Helm's prefixed ones do.
func nearNames(wanted string, names []string) []string {
	misspelled := spelling.Nearest(wanted, names)
	closeness := map[string]int{}
	for _, name := range names {
		for word := range strings.FieldsFuncSeq(strings.ToLower(wanted), func(r rune) bool { return r == '-' || r == '.' }) {
			if strings.Contains(name, word) {
				closeness[name] += len(word)
			}
		}
		if name == misspelled {
			closeness[name] += len(wanted)
		}
	}
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return 2*closeness[name] < len(wanted) || wanted == "" })
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(closeness[b], closeness[a]) })
	return near[:min(len(near), 5)]
}
