package cluster

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// aggregated asks for every group's kinds in one reply. Kubernetes 1.29 has it only as v2beta1.
const aggregated = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList," +
	"application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,"

func groupPath(group, version string) string {
	if group == "" {
		return "/api/" + version
	}
	return "/apis/" + group + "/" + version
}

// kindsAt lists the kinds of one group and version, of which there are none if it is not served.
func (c *Client) kindsAt(ctx context.Context, group, version string) ([]kinds.Kind, error) {
	reply, err := c.get(ctx, request{path: groupPath(group, version)})
	if hasCode(err, http.StatusNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	c.answered.Store(true)
	var served []kinds.Kind
	for _, resource := range reply.Get("resources").Array() {
		served = appendKind(served, resource, kinds.Kind{
			Group: group, Version: version, Name: resource.Get("kind").Str, Plural: resource.Get("name").Str,
			Namespaced: resource.Get("namespaced").Bool(),
		})
	}
	return served, nil
}

// allKinds lists every kind at every version: the core group first, and within a group the preferred version first.
// down has the group/version of each add-on's API that does not answer, and whose kinds are therefore unknown.
func (c *Client) allKinds(ctx context.Context) (served []kinds.Kind, down []string, err error) {
	if served, err = c.kindsAt(ctx, "", "v1"); err != nil {
		return nil, nil, err
	}
	reply, err := c.get(ctx, request{path: "/apis", accept: aggregated})
	if err != nil {
		return nil, nil, err
	}
	if !reply.Get("items").Exists() && !reply.Get("groups").Exists() {
		return nil, nil, c.notKubernetes()
	}
	for _, group := range reply.Get("items").Array() {
		for _, version := range group.Get("versions").Array() {
			kind := kinds.Kind{Group: group.Get("metadata.name").Str, Version: version.Get("version").Str}
			if version.Get("freshness").Str == "Stale" {
				down = append(down, kind.APIVersion())
			}
			for _, resource := range version.Get("resources").Array() {
				kind.Name, kind.Plural = resource.Get("responseKind.kind").Str, resource.Get("resource").Str
				kind.Namespaced = resource.Get("scope").Str == "Namespaced"
				served = appendKind(served, resource, kind)
			}
		}
	}
	// A server or proxy that cannot aggregate names only the groups.
	for _, group := range reply.Get("groups").Array() {
		for _, version := range group.Get("versions.#.version").Array() {
			atVersion, err := c.kindsAt(ctx, group.Get("name").Str, version.Str)
			if hasCode(err, http.StatusServiceUnavailable) {
				down = append(down, group.Get("name").Str+"/"+version.Str)
			} else if err != nil {
				return nil, nil, err
			}
			served = append(served, atVersion...)
		}
	}
	return served, down, nil
}

// appendKind leaves out subresources, and kinds such as TokenReview that cannot be read.
func appendKind(served []kinds.Kind, resource gjson.Result, kind kinds.Kind) []kinds.Kind {
	verbs := resource.Get("verbs")
	if strings.Contains(kind.Plural, "/") || verbs.Exists() && !slices.Contains(texts(verbs), "get") {
		return served
	}
	kind.ShortNames = texts(resource.Get("shortNames"))
	return append(served, kind)
}

func texts(list gjson.Result) []string { return lists.Map(list.Array(), gjson.Result.String) }

// kindsOf lists the kinds of one group at every version, the preferred one first.
func (c *Client) kindsOf(ctx context.Context, group string) ([]kinds.Kind, error) {
	reply, err := c.get(ctx, request{path: "/apis/" + group})
	if hasCode(err, http.StatusNotFound) {
		return nil, nil
	}
	var served []kinds.Kind
	for _, version := range texts(reply.Get("versions.#.version")) {
		atVersion, err := c.kindsAt(ctx, group, version)
		if err != nil {
			return nil, err
		}
		served = append(served, atVersion...)
	}
	return served, err
}

// mayBeLoading reports whether the server has yet to say that it is ready, and so may not have loaded its CRDs.
// One that keeps its readiness from us, as a proxy may, is taken to be ready.
func (c *Client) mayBeLoading(ctx context.Context) bool {
	body, err := c.open(ctx, request{path: "/readyz"}, &requestState{})
	if err == nil {
		_ = body.Close()
	}
	return err != nil && !isRefused(err) && !hasCode(err, http.StatusNotFound)
}
