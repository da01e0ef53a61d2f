package cloud

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"strings"
)

func (m *Mock) googleDNS(c call) object {
	recordPath := func(zone string, name, recordType any) string {
		return strings.ToLower(fmt.Sprintf("%s/%s/%s", zone, name, recordType))
	}
	if zone, _, isChange := strings.Cut(c.path, "/changes"); isChange {
		deletions, _ := c.body["deletions"].([]any)
		for _, item := range deletions {
			delete(m.resources, recordPath(zone, item.(object)["name"], item.(object)["type"]))
		}
		additions, _ := c.body["additions"].([]any)
		for _, item := range additions {
			m.resources[recordPath(zone, item.(object)["name"], item.(object)["type"])] = item.(object)
		}
		return object{"id": "1", "status": "done"}
	}
	if zone, isList := strings.CutSuffix(c.path, "/rrsets"); isList {
		found := []object{}
		if record, ok := m.resources[recordPath(zone, c.URL.Query().Get("name"), c.URL.Query().Get("type"))]; ok {
			found = append(found, record)
		}
		return object{"rrsets": found}
	}
	return object{"name": path.Base(c.path), "dnsName": "example.com."}
}

func (m *Mock) googleFirewall(c call) (int, object) {
	switch c.Method {
	case http.MethodGet:
		return m.stored(c.path, object{"code": http.StatusNotFound, "message": "not found"})
	case http.MethodPost:
		c.body["selfLink"] = fmt.Sprintf("%s/%s", c.path, c.body["name"])
		m.resources[c.body["selfLink"].(string)] = c.body
	case http.MethodDelete:
		delete(m.resources, c.path)
	default:
		maps.Copy(m.resources[c.path], c.body)
	}
	return http.StatusOK, object{"name": "operation", "status": "DONE"}
}
