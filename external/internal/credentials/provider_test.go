package credentials

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

const twoContexts = `{"current-context": "east",
	"clusters": [{"name": "east", "cluster": {"server": "https://east.example.com"}}, {"name": "west", "cluster": {"server": "https://west.example.com"}}],
	"users": [{"name": "static", "user": {"token": "t"}},
		{"name": "plugin", "user": {"exec": {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "login"}}}],
	"contexts": [{"name": "east", "context": {"cluster": "east", "user": "static"}}, {"name": "west", "context": {"cluster": "west", "user": "plugin"}}]}`

// setVariables leaves only these of the provider's variables set.
func setVariables(t *testing.T, values map[string]string) {
	for _, key := range protocol.Keys() {
		for _, name := range key.Variables {
			t.Setenv(name, values[name])
		}
	}
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
}

func TestWhichClusterIsRead(t *testing.T) {
	file := labtest.WriteFile(t, t.TempDir(), "config", twoContexts)
	const east, west = "https://east.example.com (context east)", "https://west.example.com (context west)"
	for name, c := range map[string]struct {
		arguments protocol.Credentials
		variables map[string]string
		want      string
	}{
		"a file":                  {protocol.Credentials{"config_path": file}, nil, east},
		"variables alone":         {nil, map[string]string{"KUBE_CONFIG_PATH": file, "KUBE_CTX": " west\r\n"}, west},
		"a key and its variable":  {protocol.Credentials{"config_path": file, "config_context": "east"}, map[string]string{"KUBE_CTX": "west"}, east},
		"a missing file of many":  {protocol.Credentials{"config_paths": "absent" + string(os.PathListSeparator) + file}, nil, east},
		"a host with a password":  {protocol.Credentials{"host": "https://user:hunter2@north.example.com"}, nil, "https://north.example.com"},
		"a context with no files": {protocol.Credentials{"host": "north.example.com", "insecure": "true"}, map[string]string{"KUBE_CTX": "west"}, "https://north.example.com"},
	} {
		setVariables(t, c.variables)
		access, err := AsProvider(c.arguments)
		labtest.Must(t, err)
		labtest.Equal(t, name, access.String(), c.want)
	}
}

func TestKubeconfigVariableIsKubectlsAlone(t *testing.T) {
	setVariables(t, nil)
	t.Setenv("KUBECONFIG", labtest.WriteFile(t, t.TempDir(), "config", twoContexts))
	if _, err := AsProvider(nil); err == nil {
		t.Error("a query read KUBECONFIG")
	}
	labtest.Equal(t, "kubectl's contexts", KubectlContexts(""), []string{"east", "west"})
}

func TestOnlyAPluginWithNoStaticCredentialIsRefreshable(t *testing.T) {
	setVariables(t, map[string]string{"KUBE_CONFIG_PATH": labtest.WriteFile(t, t.TempDir(), "config", twoContexts)})
	var got []bool
	for _, arguments := range []protocol.Credentials{{"config_context": "east"}, {"config_context": "west"}, {"config_context": "west", "token": "t"}} {
		access, err := AsProvider(arguments)
		labtest.Must(t, err)
		got = append(got, access.IsRefreshable())
	}
	labtest.Equal(t, "a token, a plugin, and both", got, []bool{false, true, false})
}

func TestEmptyArgumentBesideItsVariable(t *testing.T) {
	file := labtest.WriteFile(t, t.TempDir(), "config", twoContexts)
	for name, c := range map[string]struct {
		query     string
		variables map[string]string
		want      string
	}{
		"another context":       {`"config_context": "", "token": ""`, map[string]string{"KUBE_CTX": "west", "KUBE_TOKEN": "t"}, `read: config_context is "" while KUBE_CTX is set, and the two`},
		"another host":          {`"host": " "`, map[string]string{"KUBE_HOST": "https://north.example.com"}, `host is "" while KUBE_HOST is set`},
		"no such context":       {`"config_context": ""`, map[string]string{"KUBE_CTX": "north"}, `config_context is "" while KUBE_CTX is set`},
		"the same server":       {`"host": ""`, map[string]string{"KUBE_HOST": "https://EAST.example.com:443"}, "<nil>"},
		"null":                  {`"config_context": null`, map[string]string{"KUBE_CTX": "west"}, "<nil>"},
		"only one has a server": {`"config_path": ""`, map[string]string{}, "<nil>"},
	} {
		c.variables["KUBE_CONFIG_PATH"] = file
		setVariables(t, c.variables)
		values, err := protocol.Decode(strings.NewReader(`{"kind": "a", "name": "b", ` + c.query + "}"))
		labtest.Must(t, err)
		query, err := protocol.Parse(values)
		labtest.Must(t, err)
		_, err = AsProvider(query.Credentials)
		labtest.Contains(t, fmt.Sprint(name, ": ", err), c.want)
	}
}
