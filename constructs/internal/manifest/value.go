package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// FromValue reads any value that marshals to an object.
func FromValue(value any) (Object, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("cannot be marshalled: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	decoded, err := encode.FromJSON(string(text))
	if err != nil {
		return nil, err
	}
	object, err := asObject(restore(decoded, reflect.ValueOf(value)))
	if err == nil && object["apiVersion"] == nil && object["kind"] == nil {
		addTypeMeta(object, reflect.Indirect(reflect.ValueOf(value)).Type())
	}
	return object, err
}

// restore walks a value beside its JSON and mends what marshalling lost: a CDKTF token that is no string, and the
// difference between a struct that was never set and a pointer to an empty one, such as emptyDir.
func restore(decoded any, value reflect.Value) any {
	for value.IsValid() && value.CanInterface() && decoded != nil {
		if token, ok := value.Interface().(cdktf.IResolvable); ok {
			return *cdktf.Token_AsString(token, nil)
		}
		if value.Kind() != reflect.Pointer && value.Kind() != reflect.Interface {
			break
		}
		value = value.Elem()
	}
	members, items := tf.Members(decoded), tf.Items(decoded)
	switch kind := value.Kind(); {
	case kind == reflect.Struct && members != nil:
		restoreStruct(members, value)
	case kind == reflect.Map && members != nil && value.Type().Key().Kind() == reflect.String:
		for key, member := range value.Seq2() {
			if before, ok := members[key.String()]; ok {
				members[key.String()] = restore(before, member)
			}
		}
	case (kind == reflect.Slice || kind == reflect.Array) && len(items) == value.Len():
		for i := range items {
			items[i] = restore(items[i], value.Index(i))
		}
	}
	return decoded
}

func restoreStruct(members map[string]any, value reflect.Value) {
	for field, member := range value.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			restore(members, member)
			continue
		}
		name = cmp.Or(name, field.Name)
		before, present := members[name]
		switch {
		case !present:
		case member.Kind() == reflect.Struct && member.IsZero() && strings.Contains(options, "omitempty"):
			delete(members, name)
		default:
			members[name] = restore(before, member)
		}
	}
}

// addTypeMeta names a k8s.io/api struct, whose TypeMeta is empty unless its author fills it in.
func addTypeMeta(object Object, structType reflect.Type) {
	folder, builtIn := strings.CutPrefix(structType.PkgPath(), "k8s.io/api/")
	if !builtIn {
		return
	}
	word, version, _ := strings.Cut(folder, "/")
	object["apiVersion"], object["kind"] = kinds.Kind{Group: kinds.GroupCalled(word), Version: version}.APIVersion(), structType.Name()
}
