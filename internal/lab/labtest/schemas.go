package labtest

import (
	"fmt"

	"github.com/kubestatus/kubestatus/internal/lab"
)

// standInSchema types the fields that the tests set, since kubernetes_manifest replaces an object that has no schema
// at every edit. It also refuses a misspelled field, as the real CRD would.
func standInSchema(kind lab.Kind) string {
	const (
		text    = `{"type": "string"}`
		integer = `{"type": "integer"}`
		free    = `{"type": "object", "x-kubernetes-preserve-unknown-fields": true}`
	)
	object := func(properties string, args ...any) string {
		return `{"type": "object", "properties": {` + fmt.Sprintf(properties, args...) + `}}`
	}
	list := func(item string) string { return `{"type": "array", "items": ` + item + `}` }
	var spec string
	switch kind {
	case lab.Gateway:
		tls := object(`"mode": %s, "certificateRefs": %s`, text, list(object(`"name": %s`, text)))
		routes := object(`"namespaces": %s`, object(`"from": %s`, text))
		listener := object(`"name": %[1]s, "hostname": %[1]s, "protocol": %[1]s, "port": %s, "tls": %s, "allowedRoutes": %s`, text, integer, tls, routes)
		spec = object(`"gatewayClassName": %s, "listeners": %s, "addresses": %s`, text, list(listener), list(object(`"type": %[1]s, "value": %[1]s`, text)))
	case lab.ServiceAttachment:
		reference := object(`"kind": %[1]s, "name": %[1]s`, text)
		spec = object(`"connectionPreference": %s, "natSubnets": %s, "resourceRef": %s`, text, list(text), reference)
	default:
		return ""
	}
	return object(`"spec": %s, "status": %s`, spec, free)
}
