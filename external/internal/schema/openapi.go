// Package schema knows which fields a kind can have.
//
// types.json is what a real API server reports, so that a path on a built-in kind needs no request to be checked.
// A test holds it to that server, and rewrites it when asked.
package schema

import (
	"bytes"
	_ "embed"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// A type is one of these marks, a prefix before another type, or the name of a set of fields.
const (
	plainValue = "-"
	anything   = "?"
	listOf     = "["
	mapOf      = "{"
)

// Schema is the fields that a kind can have.
type Schema struct {
	kind kinds.Kind
	// types is JSON: each type's name, then each field's name and type. A kind's type is named by rootName.
	types string
	// hasStatusPath is set when the server has a status subresource for the kind.
	hasStatusPath bool
}

//go:embed types.json
var builtInTypes string

// BuiltIn returns the schema that the kind had when the program was made. A newer server may know more fields.
func BuiltIn(kind kinds.Kind) (Schema, bool) {
	return newSchema(kind, builtInTypes)
}

// FromOpenAPI returns the kind's schema from its group's OpenAPI 3 document.
func FromOpenAPI(kind kinds.Kind, document []byte) (Schema, bool) {
	schema, ok := newSchema(kind, encode.JSON(typesOf(kind, document)))
	schema.hasStatusPath = bytes.Contains(document, []byte("/"+kind.Plural+`/{name}/status"`))
	return schema, ok
}

func newSchema(kind kinds.Kind, types string) (Schema, bool) {
	schema := Schema{kind: kind, types: types}
	return schema, schema.fields(rootName(kind)).Exists()
}

// RulesOutStatus reports whether no object of the kind can ever have a status.
func (s Schema) RulesOutStatus() bool {
	return !s.hasStatusPath && !s.fields(rootName(s.kind)).Get("status").Exists()
}

func rootName(kind kinds.Kind) string { return kind.APIVersion() + "/" + kind.Name }

func (s Schema) fields(typeName string) gjson.Result {
	return gjson.Get(s.types, gjson.Escape(typeName))
}

func typesOf(kind kinds.Kind, document []byte) map[string]map[string]string {
	c := converter{gjson.GetBytes(document, "components.schemas").Map(), map[string]map[string]string{}}
	for _, definition := range c.definitions {
		for _, served := range definition.Get("x-kubernetes-group-version-kind").Array() {
			if kind.Is(served.Get("group").Str, served.Get("kind").Str) && kind.Version == served.Get("version").Str {
				c.convert(rootName(kind), definition)
			}
		}
	}
	return c.types
}

type converter struct {
	definitions map[string]gjson.Result
	types       map[string]map[string]string
}

func (c converter) convert(name string, node gjson.Result) string {
	for _, spelling := range []string{"$ref", "allOf.0.$ref"} {
		if reference := node.Get(spelling).Str; reference != "" {
			name = strings.TrimPrefix(reference, "#/components/schemas/")
			node = c.definitions[name]
			name = strings.TrimPrefix(name, "io.k8s.api.")
			break
		}
	}
	properties, values := node.Get("properties"), node.Get("additionalProperties")
	switch {
	case node.Get("x-kubernetes-preserve-unknown-fields").Bool():
		return anything
	case properties.IsObject():
		if c.types[name] == nil {
			c.types[name] = map[string]string{}
			for field, property := range properties.Map() {
				c.types[name][field] = c.convert(name+"."+field, property)
			}
		}
		return name
	case values.IsObject():
		return mapOf + c.convert(name, values)
	}
	switch node.Get("type").Str {
	case "array":
		return listOf + c.convert(name, node.Get("items"))
	case "string", "integer", "number", "boolean":
		return plainValue
	}
	return anything
}
