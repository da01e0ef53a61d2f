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

// Map returns a copy of a value in the maps and slices of encoding/json, in which change has replaced each key and each
// other value. name is that of the member which holds the value, or "". CDKTF's objects are not looked into.
func Map(value any, change func(name string, value any) any) any { return mapIn("", value, change) }

func mapIn(name string, value any, change func(string, any) any) any {
	switch reflected := reflect.Indirect(reflect.ValueOf(value)); {
	case !reflected.IsValid():
		value = nil
	case reflected.Kind() == reflect.Map && reflected.Type().Key().Kind() == reflect.String:
		members := map[string]any{}
		for key, member := range reflected.Seq2() {
			members[change("", key.String()).(string)] = mapIn(key.String(), member.Interface(), change)
		}
		return members
	case reflected.Kind() == reflect.Slice:
		items := make([]any, reflected.Len())
		for i := range items {
			items[i] = mapIn(name, reflected.Index(i).Interface(), change)
		}
		return items
	case reflected.CanInt():
		value = float64(reflected.Int())
	case reflected.Kind() != reflect.Struct:
		value = reflected.Interface()
	}
	return change(name, value)
}

// Copy is Map with no change.
func Copy(value any) any { return Map(value, func(_ string, value any) any { return value }) }

// Members returns nil unless the value is an object.
func Members(value any) map[string]any {
	members, _ := value.(map[string]any)
	return members
}

// Items returns nil unless the value is a list.
func Items(value any) []any {
	items, _ := value.([]any)
	return items
}
