package cluster

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/kubestatus/kubestatus/internal/kinds"
)

// Helm 3 and Helm 4 keep each revision of a release in the same way (pkg/storage/driver): a Secret with the labels
// owner, name, version and status, whose entry "release" is base64 of gzipped JSON. That holds the chart's values and
// its rendered Secrets, so no error here quotes any of it.

// maxReleaseBytes bounds a revision when it is unpacked. Its Secret holds at most 1 MiB.
const maxReleaseBytes = 64 << 20

var errNoRelease = errors.New("is not in Helm's format")

// listed is an object as a release's manifest names it.
type listed struct {
	kind            kinds.Kind
	namespace, name string
	hasTTL          bool
}

// objectsOfRelease takes the Secret's entry as the server sends it, and the namespace of an object that names none.
func objectsOfRelease(entry, namespace string) ([]listed, error) {
	packed, err := io.ReadAll(base64.NewDecoder(base64.StdEncoding, base64.NewDecoder(base64.StdEncoding, strings.NewReader(entry))))
	if err != nil {
		return nil, errNoRelease
	}
	unpacking, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, errNoRelease
	}
	record, err := io.ReadAll(io.LimitReader(unpacking, maxReleaseBytes+1))
	switch {
	case len(record) > maxReleaseBytes:
		return nil, fmt.Errorf("unpacks to more than the limit of %d MiB", maxReleaseBytes>>20)
	case err != nil || !gjson.ValidBytes(record) || !gjson.GetBytes(record, "name").Exists():
		return nil, errNoRelease
	}
	var objects []listed
	for documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(gjson.GetBytes(record, "manifest").Str))); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		} else if err == nil {
			document, err = yaml.YAMLToJSON(document)
		}
		if err != nil {
			return nil, errors.New("has a manifest that is not YAML")
		}
		objects = appendListed(objects, gjson.ParseBytes(document), namespace)
	}
}

func appendListed(objects []listed, object gjson.Result, namespace string) []listed {
	if items := object.Get("items"); items.IsArray() && strings.HasSuffix(object.Get("kind").Str, "List") {
		for _, item := range items.Array() {
			objects = appendListed(objects, item, namespace)
		}
		return objects
	}
	each := listed{kind: kinds.Kind{Name: object.Get("kind").Str}, namespace: cmp.Or(object.Get("metadata.namespace").Str, namespace), name: object.Get("metadata.name").Str}
	each.kind.Group, each.kind.Version = kinds.SplitAPIVersion(object.Get("apiVersion").Str)
	each.hasTTL = each.kind.Is("batch", "Job") && object.Get("spec.ttlSecondsAfterFinished").Type == gjson.Number
	// A template may render to nothing but a comment.
	if each.name == "" {
		return objects
	}
	return append(objects, each)
}
