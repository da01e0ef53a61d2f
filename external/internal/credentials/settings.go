package credentials

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// variableOf returns the first of the key's variables that is set, or "".
func variableOf(key string) string {
	for _, name := range protocol.KeyCalled(key).Variables {
		if value := os.Getenv(name); strings.TrimSpace(value) != "" || key == protocol.KeyPassword && value != "" {
			return name
		}
	}
	return ""
}

// withVariables fills in each argument that is not set from its variable, but for the hidden ones.
func withVariables(arguments protocol.Credentials, hidden []string) protocol.Credentials {
	if arguments[protocol.KeyConfigPaths] != "" {
		// config_path comes before config_paths, but no variable comes before a key.
		hidden = append(slices.Clone(hidden), protocol.KeyConfigPath)
	}
	settings := protocol.Credentials{}
	for _, key := range protocol.CredentialKeys() {
		if settings[key] = arguments[key]; settings[key] != "" || slices.Contains(hidden, key) {
			continue
		}
		if settings[key] = os.Getenv(variableOf(key)); key != protocol.KeyPassword {
			settings[key] = strings.TrimSpace(settings[key])
		}
	}
	return settings
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		return home + path[1:]
	}
	return path
}

func overridesOf(settings protocol.Credentials) (*clientcmd.ConfigOverrides, error) {
	insecure, err := protocol.ParseBool(cmp.Or(settings[protocol.KeyInsecure], "false"))
	if err != nil {
		return nil, errors.New("KUBE_INSECURE is not true or false")
	}
	overrides := &clientcmd.ConfigOverrides{
		ClusterInfo: clientcmdapi.Cluster{
			InsecureSkipTLSVerify:    insecure,
			TLSServerName:            settings[protocol.KeyTLSServerName],
			CertificateAuthorityData: bytesOrNil(settings[protocol.KeyClusterCACertificate]),
		},
		// As in the provider, a kubeconfig's own proxy-url comes first.
		ClusterDefaults: clientcmdapi.Cluster{ProxyURL: settings[protocol.KeyProxyURL]},
		AuthInfo: clientcmdapi.AuthInfo{
			ClientCertificateData: bytesOrNil(settings[protocol.KeyClientCertificate]),
			ClientKeyData:         bytesOrNil(settings[protocol.KeyClientKey]),
			Token:                 settings[protocol.KeyToken],
			Username:              settings[protocol.KeyUsername],
			Password:              settings[protocol.KeyPassword],
		},
	}
	for _, key := range []string{protocol.KeyClusterCACertificate, protocol.KeyClientCertificate, protocol.KeyClientKey} {
		if settings[key] != "" && !strings.Contains(settings[key], "-----BEGIN") {
			return nil, fmt.Errorf("%s (or %s) is not PEM text; if it is base64, wrap it in base64decode()", key, protocol.KeyCalled(key).Variables[0])
		}
	}
	if host := settings[protocol.KeyHost]; host != "" {
		secure := insecure || settings[protocol.KeyClusterCACertificate] != "" || settings[protocol.KeyClientCertificate] != ""
		server, _, err := rest.DefaultServerURL(host, "", kubeschema.GroupVersion{}, secure)
		if err != nil {
			return nil, errors.New("host (or KUBE_HOST) is not a URL or host:port")
		}
		overrides.ClusterInfo.Server = server.String()
	}
	overrides.AuthInfo.Exec, err = execOf(settings)
	return overrides, err
}

func bytesOrNil(text string) []byte {
	return append([]byte(nil), text...)
}

func execOf(settings protocol.Credentials) (*clientcmdapi.ExecConfig, error) {
	exec, err := settings.Exec()
	if exec == nil {
		return nil, err
	}
	env := lists.Map(slices.Sorted(maps.Keys(exec.Env)), func(name string) clientcmdapi.ExecEnvVar {
		return clientcmdapi.ExecEnvVar{Name: name, Value: exec.Env[name]}
	})
	return &clientcmdapi.ExecConfig{
		APIVersion: exec.APIVersion, Command: expandHome(exec.Command), Args: exec.Args, Env: env, InteractiveMode: clientcmdapi.IfAvailableExecInteractiveMode,
	}, nil
}
