// Package manifest turns YAML and Go values into objects that kubernetes_manifest accepts.
package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Object is a decoded JSON object whose numbers are json.Number. Its strings may hold CDKTF tokens.
type Object map[string]any

// ErrNoObject is for a value that is a list or a scalar.
var ErrNoObject = errors.New("is not an object with apiVersion, kind and metadata")

func asObject(value any) (Object, error) {
	if object, ok := value.(map[string]any); ok {
		return object, nil
	}
	return nil, ErrNoObject
}

// Text returns the string at a path of member names, or "".
func (o Object) Text(names ...string) string {
	text, _ := o.member(names...).(string)
	return text
}

func (o Object) member(names ...string) any { return tf.Member(map[string]any(o), names...) }

func (o Object) group() string {
	group, _ := kinds.SplitAPIVersion(o.Text("apiVersion"))
	return group
}

// Kind returns the object's group and kind.
func (o Object) Kind() kinds.Kind { return kinds.Kind{Group: o.group(), Name: o.Text("kind")} }

// Is reports whether the object is of the named kind of that group.
func (o Object) Is(group, kind string) bool { return o.group() == group && o.Text("kind") == kind }

// IsDefinition reports whether the object is a CRD.
func (o Object) IsDefinition() bool { return o.Is("apiextensions.k8s.io", "CustomResourceDefinition") }

// Defines reports whether the object is the CRD of the other's kind.
func (o Object) Defines(other Object) bool {
	return o.IsDefinition() && other.Is(o.Text("spec", "group"), o.Text("spec", "names", "kind"))
}

// Scales reports whether the object is an autoscaler, Kubernetes' own or KEDA's, with the other as its target.
func (o Object) Scales(other Object) bool {
	isAutoscaler := o.Is("autoscaling", "HorizontalPodAutoscaler") || o.Is("keda.sh", "ScaledObject")
	return isAutoscaler && o.Text("metadata", "namespace") == other.Text("metadata", "namespace") &&
		o.Text("spec", "scaleTargetRef", "name") == other.Text("metadata", "name") &&
		cmp.Or(o.Text("spec", "scaleTargetRef", "kind"), "Deployment") == other.Text("kind")
}

// Name returns the object's name.
func (o Object) Name() string { return o.Text("metadata", "name") }

// Namespace returns the object's namespace, or "".
func (o Object) Namespace() string { return o.Text("metadata", "namespace") }

// String names the object in a message.
func (o Object) String() string {
	return strings.TrimSuffix(o.Text("kind")+"."+CustomGroup(o.Text("apiVersion")), ".") + " " + strings.TrimPrefix(o.Namespace()+"/"+o.Name(), "/")
}

// CustomGroup returns "" for a built-in group. Only a custom kind may have a namesake, and so needs its group said.
func CustomGroup(apiVersion string) string {
	if group, _ := kinds.SplitAPIVersion(apiVersion); !kinds.IsBuiltInGroup(group) {
		return group
	}
	return ""
}

// IsCalled reports whether word names the object's kind.
func (o Object) IsCalled(word string) bool { return o.Kind().IsMeantBy(word) }

// isList tells a list from a custom kind such as AccessList.
func (o Object) isList() bool {
	_, hasItems := o["items"].([]any)
	return hasItems && strings.HasSuffix(o.Text("kind"), "List") || o.Is("", "List") && o["items"] == nil
}

// CheckIdentity makes sure that the object says which one it is.
func (o Object) CheckIdentity() error {
	if o.isList() {
		return fmt.Errorf("is a %s; give each of its items a Manifest of its own, or use NewManifests", o.Text("kind"))
	}
	missing := lists.Filter([]string{"apiVersion", "kind", "metadata.name"}, func(path string) bool { return o.Text(strings.Split(path, ".")...) == "" })
	if len(missing) > 0 {
		return fmt.Errorf("needs a string at %s", strings.Join(missing, " and "))
	}
	return nil
}

// Merged returns the object after a JSON merge patch: objects merge, nil removes, and anything else replaces.
func (o Object) Merged(patch map[string]any) (Object, error) {
	for _, key := range slices.Sorted(maps.Keys(patch)) {
		if outer, inner, dotted := strings.Cut(key, "."); dotted && !tf.HasToken(key) {
			return nil, fmt.Errorf("%q is a path, but each level needs a map of its own, as in {%q: map[string]any{%q: ...}}", key, outer, strings.Split(inner, ".")[0])
		}
	}
	if len(patch) == 0 {
		return o, nil
	}
	changes, err := FromValue(patch)
	if err != nil {
		return nil, err
	}
	// Both have been through JSON, and are objects, so none of this can fail.
	text, _ := jsonpatch.MergePatch([]byte(encode.JSON(o)), []byte(encode.JSON(changes)))
	return FromValue(json.RawMessage(text))
}

// Place sets metadata.namespace, which kubernetes_manifest demands of a namespaced kind and refuses on any other.
// A wrong guess about a custom kind fails the plan with the provider's own clear message.
func (o Object) Place(namespace string, clusterScoped bool) error {
	metadata := tf.Members(o["metadata"])
	kind, own := o.Text("kind"), o.Text("metadata", "namespace")
	switch {
	case clusterScoped, kinds.IsClusterScoped(o.group(), kind), own+namespace == "" && isNamedClusterScoped(kind):
		delete(metadata, "namespace")
	case own != "" && namespace != "" && own != namespace && !tf.HasToken(own+namespace):
		return fmt.Errorf("is %s, but the manifest says %s", namespace, own)
	default:
		metadata["namespace"] = tf.Lower(cmp.Or(own, namespace, "default"))
	}
	return nil
}

func isNamedClusterScoped(kind string) bool {
	return kind != "Cluster" && strings.HasPrefix(kind, "Cluster") || strings.HasSuffix(kind, "Class")
}

// PlaceAmong is Place for one of many objects. Its own namespace wins, and a CRD among them settles its kind's scope.
func (o Object) PlaceAmong(all []Found, namespace string, clusterScopedKinds []string) {
	own := o.Text("metadata", "namespace")
	clusterScoped := own == "" && isNamedClusterScoped(o.Text("kind"))
	for _, other := range all {
		if other.Defines(o) {
			clusterScoped = other.Text("spec", "scope") == "Cluster"
		}
	}
	// Place fails only for two namespaces that differ.
	_ = o.Place(cmp.Or(own, namespace, "default"), clusterScoped || slices.ContainsFunc(clusterScopedKinds, o.IsCalled))
}
