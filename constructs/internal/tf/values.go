package tf

import "reflect"

// Member returns what a path of names leads to in a decoded object, or nil.
func Member(value any, path ...string) any {
	for _, name := range path {
		value = Members(value)[name]
	}
	return value
}

// Child returns the object at a path of names, which it makes if something else is there.
func Child(parent map[string]any, path ...string) map[string]any {
	for _, name := range path {
		if _, isObject := parent[name].(map[string]any); !isObject {
			parent[name] = map[string]any{}
		}
		parent = parent[name].(map[string]any)
	}
	return parent
}

// Copy turns all maps, slices and numbers into those of encoding/json, and keeps CDKTF's objects as they are.
func Copy(value any) any {
	if reflected := reflect.ValueOf(value); !reflected.IsValid() || reflected.Kind() == reflect.Pointer && reflected.IsNil() {
		return nil
	}
	switch reflected := reflect.Indirect(reflect.ValueOf(value)); {
	case reflected.Kind() == reflect.Map && reflected.Type().Key().Kind() == reflect.String:
		members := map[string]any{}
		for name, member := range reflected.Seq2() {
			members[name.String()] = Copy(member.Interface())
		}
		return members
	case reflected.Kind() == reflect.Slice:
		items := make([]any, reflected.Len())
		for i := range items {
			items[i] = Copy(reflected.Index(i).Interface())
		}
		return items
	case reflected.CanInt():
		return float64(reflected.Int())
	case reflected.Kind() == reflect.Struct:
		return value
	default:
		return reflected.Interface()
	}
}

// Members returns nil unless the value is an object.
func Members(value any) map[string]any {
	members, _ := value.(map[string]any)
	return members
}
