package credentials

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// ErrNoCluster is for settings that name neither a server nor a kubeconfig.
var ErrNoCluster = errors.New("no cluster is configured: set config_path in the query, or the variable KUBE_CONFIG_PATH. " +
	"Like the kubernetes provider, a query does not read KUBECONFIG or ~/.kube/config by itself")

// AsProvider finds the cluster that the kubernetes provider would, given the same arguments and environment.
// It never reads KUBECONFIG or ~/.kube/config unasked: they may point at another cluster.
//
// An argument of "" hides its variable from the provider, while to a query it means unset. Nothing shows which was
// meant, so the two readings must lead to one server.
func AsProvider(arguments protocol.Credentials) (Access, error) {
	access, err := fromSettings(withVariables(arguments, nil))
	hiding := lists.Filter(protocol.CredentialKeys(), func(key string) bool {
		value, given := arguments[key]
		return given && value == "" && variableOf(key) != ""
	})
	leadsElsewhere := func(hidden ...string) bool {
		other, otherErr := fromSettings(withVariables(arguments, hidden))
		return otherErr == nil && (err != nil || other.server() != access.server())
	}
	if len(hiding) == 0 || !leadsElsewhere(hiding...) {
		return access, err
	}
	if i := slices.IndexFunc(hiding, func(key string) bool { return leadsElsewhere(key) }); i >= 0 {
		hiding = hiding[i : i+1]
	}
	pairs := lists.Map(hiding, func(key string) string { return fmt.Sprintf(`%s is "" while %s is set`, key, variableOf(key)) })
	return Access{}, fmt.Errorf("it is unclear which cluster to read: %s, and the two do not lead to the same server. "+
		`The kubernetes provider takes "" and ignores the variable. Give the key a value, make it null, or unset the variable`, strings.Join(pairs, ", "))
}

func fromSettings(settings protocol.Credentials) (Access, error) {
	overrides, err := overridesOf(settings)
	if err != nil {
		return Access{}, err
	}
	raw, path, paths := settings[protocol.KeyConfigRaw], settings[protocol.KeyConfigPath], settings[protocol.KeyConfigPaths]
	if raw+path+paths != "" {
		overrides.CurrentContext = settings[protocol.KeyConfigContext]
		overrides.Context.Cluster = settings[protocol.KeyConfigContextCluster]
		overrides.Context.AuthInfo = settings[protocol.KeyConfigContextAuthInfo]
	}
	if raw != "" {
		return loadText(raw, overrides)
	}
	if isKubeconfigText(cmp.Or(path, paths)) {
		return Access{}, errors.New("config_path and config_paths, like their variables, name files; give a kubeconfig's own text as config_raw")
	}
	files := &clientcmd.ClientConfigLoadingRules{ExplicitPath: expandHome(path)}
	if path == "" {
		files.Precedence = lists.Map(filepath.SplitList(paths), func(each string) string { return expandHome(strings.TrimSpace(each)) })
	} else if _, err := os.Stat(files.ExplicitPath); err != nil && !os.IsPermission(err) {
		return Access{}, fmt.Errorf("the kubeconfig %s does not exist; check config_path or KUBE_CONFIG_PATH", shown(files.ExplicitPath))
	}
	access, err := loadFiles(files, overrides)
	switch named := cmp.Or(files.ExplicitPath, strings.Join(files.Precedence, " or ")); {
	case !clientcmd.IsEmptyConfig(err):
		return access, err
	case named != "":
		return Access{}, fmt.Errorf("no cluster is configured: there is no current context with a server in %s; "+
			"check config_path or KUBE_CONFIG_PATH, or set config_context", shown(named))
	}
	return Access{}, ErrNoCluster
}
