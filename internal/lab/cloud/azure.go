package cloud

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"path"
	"strings"
)

const azureID = "00000000-0000-0000-0000-000000000001"

// AzureProviders is the start of the ID of each resource in the resource group "lab".
const AzureProviders = "/subscriptions/" + azureID + "/resourceGroups/lab/providers"

func (m *Mock) azure(c call, header http.Header) (int, object) {
	switch base := m.secure.URL; {
	case c.path == "/metadata/endpoints":
		return http.StatusOK, object{
			"name": "Lab", "resourceManager": base, "microsoftGraphResourceId": base, "graph": base, "portal": base,
			"authentication": object{"loginEndpoint": base, "audiences": []string{base}, "tenant": "common", "identityProvider": "AAD"},
			"suffixes":       object{"storage": "storage.invalid", "keyVaultDns": "vault.invalid"},
		}
	case strings.HasSuffix(c.path, "/token"):
		return http.StatusOK, object{"token_type": "Bearer", "expires_in": 3600, "access_token": unsignedToken()}
	case c.path == "/operation":
		return http.StatusOK, object{"status": "Succeeded"}
	case strings.HasSuffix(c.path, "/providers"):
		return http.StatusOK, object{"value": []any{}}
	}
	header.Set("Retry-After", "1")
	switch c.Method {
	case http.MethodGet:
		return m.stored(c.path, object{"code": "NotFound", "message": "not found"})
	case http.MethodDelete:
		delete(m.resources, c.path)
	default:
		c.body["id"], c.body["name"] = c.URL.Path, path.Base(c.URL.Path)
		c.body["properties"].(object)["provisioningState"] = "Succeeded"
		m.resources[c.path] = c.body
	}
	if strings.Contains(c.path, "dbforpostgresql") {
		// This API's client takes only an asynchronous answer.
		header.Set("Azure-AsyncOperation", m.secure.URL+"/operation")
		return http.StatusAccepted, object{}
	}
	if c.body == nil {
		return http.StatusOK, object{}
	}
	return http.StatusOK, c.body
}

// unsignedToken has the claims that the provider reads its own identity from.
func unsignedToken() string {
	part := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	return part(`{"alg":"none"}`) + "." + part(fmt.Sprintf(`{"oid":%[1]q,"tid":%[1]q,"appid":%[1]q}`, azureID)) + ".unsigned"
}
