package e2e

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"
)

// serveChart runs a repository of one chart, which has those templates and a Deployment that holds its values.
func serveChart(t *testing.T, name, version, templates string) (url string) {
	about := fmt.Sprintf("apiVersion: v2, name: %s, version: %s", name, version)
	chart := fstest.MapFS{name + "/Chart.yaml": {Data: []byte("{" + about + "}")}, name + "/templates/all.yaml": {Data: []byte(templates + `
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: controller, annotations: {values: {{ toJson .Values | quote }}}}, spec: {
  selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}`)}}
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/index.yaml" {
			_, _ = fmt.Fprintf(writer, "apiVersion: v1\nentries: {%s: [{%s, urls: [chart.tgz]}]}", name, about)
			return
		}
		packed := gzip.NewWriter(writer)
		archive := tar.NewWriter(packed)
		if err := errors.Join(archive.AddFS(chart), archive.Close(), packed.Close()); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func serveTraefikChart(t *testing.T) (url string) {
	return serveChart(t, "traefik", "41.3.0", `{apiVersion: v1, kind: Service, metadata: {name: traefik, annotations: {{ toJson (.Values.service).annotations }}},
  spec: {type: LoadBalancer, ports: [{port: 80}]}}`)
}
