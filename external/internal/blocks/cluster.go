package blocks

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
	"github.com/kubestatus/kubestatus/internal/spelling"
)

// addCluster turns the JSON of a module's cluster variable into the query's keys, except for those that it has already.
// It refuses an attribute that looks like a slip for one that is not set, since dropping that could select another cluster.
func addCluster(query map[string]string, cluster string) error {
	attributes, known := gjson.Parse(cluster).Map(), append(protocol.CredentialKeys(), "exec.api_version", "exec.command", "exec.args", "exec.env")
	for name, value := range attributes[protocol.KeyExec].Map() {
		attributes["exec."+name] = value
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		_, isGiven := query[name]
		switch value, meant := attributes[name], meantAttribute(name, known); {
		case !slices.Contains(known, name) && meant != "" && attributes[meant].Type == gjson.Null:
			problems = append(problems, fmt.Errorf("cluster: has no attribute %s; did you mean %s?", name, meant))
		case isGiven || value.Type == gjson.Null || !slices.Contains(protocol.CredentialKeys(), name):
		case name == protocol.KeyConfigPaths:
			query[name] = strings.Join(lists.Map(value.Array(), gjson.Result.String), string(os.PathListSeparator))
		case name == protocol.KeyExec:
			exec := protocol.Exec{APIVersion: value.Get("api_version").String(), Command: value.Get("command").String(), Args: lists.Map(value.Get("args").Array(), gjson.Result.String), Env: map[string]string{}}
			for variable, text := range value.Get("env").Map() {
				exec.Env[variable] = text.String()
			}
			query[name] = encode.JSON(exec)
		case value.Type == gjson.JSON:
			problems = append(problems, fmt.Errorf("cluster: %s must be a string, not a list or an object", name))
		default:
			query[name] = value.String()
		}
	}
	return errors.Join(problems...)
}

// otherNames are what kubectl, kubeconfigs and the clouds' resources call the provider's arguments.
var otherNames = map[string][]string{
	"host":                     {"server", "endpoint", "cluster_endpoint", "url", "api_server"},
	"token":                    {"access_token", "bearer_token"},
	"cluster_ca_certificate":   {"ca", "ca_cert", "ca_certificate", "cluster_ca", "cluster_ca_cert", "certificate_authority", "certificate_authority_data"},
	"client_certificate":       {"client_cert", "client_certificate_data"},
	"client_key":               {"client_key_data"},
	"insecure":                 {"insecure_skip_tls_verify"},
	"proxy_url":                {"proxy"},
	"config_path":              {"kubeconfig", "kubeconfig_path", "config", "config_file"},
	"config_raw":               {"raw_config", "kubeconfig_raw", "kube_config_raw"},
	"config_context":           {"context", "ctx", "kube_context", "context_name", "config_context_name"},
	"config_context_cluster":   {"context_cluster"},
	"config_context_auth_info": {"auth_info", "context_auth_info", "config_context_user"},
	"exec.args":                {"exec.arguments"},
	"exec.env":                 {"exec.environment"},
}

// meantAttribute returns the attribute of the module's cluster that typed is probably a slip for, or "" if it is
// unrelated to them all. It is stricter than a query's suggestions, since an unrelated attribute must pass.
func meantAttribute(typed string, attributes []string) string {
	folded, meant := spelling.Fold(typed), ""
	const longWord = 9
	nearest := 2
	if len(strings.TrimPrefix(folded, "exec.")) >= longWord {
		nearest = 3
	}
	for _, attribute := range attributes {
		if slices.Contains(lists.Map(otherNames[attribute], spelling.Fold), folded) {
			return attribute
		}
		if distance := spelling.Distance(typed, attribute); distance < nearest {
			meant, nearest = attribute, distance
		}
	}
	return meant
}
