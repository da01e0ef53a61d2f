package credentials

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

func loadFiles(rules *clientcmd.ClientConfigLoadingRules, overrides *clientcmd.ConfigOverrides) (Access, error) {
	for _, path := range rules.GetLoadingPrecedence() {
		// client-go reads a file to its end, which a device such as /dev/zero never reaches.
		const mostBytes = 64 << 20
		if info, err := os.Stat(path); err == nil && (info.Size() > mostBytes || info.Mode()&fs.ModeDevice != 0 && path != os.DevNull) {
			return Access{}, fmt.Errorf("the kubeconfig %s is a device, or is over the limit of 64 MiB", shown(path))
		}
	}
	config := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
	files, err := config.RawConfig()
	if err != nil {
		return Access{}, unreadableKubeconfig(shown(strings.Join(rules.GetLoadingPrecedence(), " or ")), err)
	}
	return load(config, files, overrides)
}

func loadText(text string, overrides *clientcmd.ConfigOverrides) (Access, error) {
	files, err := clientcmd.Load([]byte(text))
	if err != nil {
		return Access{}, fmt.Errorf("%w; if it is base64, wrap it in base64decode()", unreadableKubeconfig("in config_raw", err))
	}
	access, err := load(clientcmd.NewNonInteractiveClientConfig(*files, overrides.CurrentContext, overrides, nil), *files, overrides)
	if clientcmd.IsEmptyConfig(err) {
		err = errors.New("no cluster is configured: config_raw has no current context with a server; set config_context")
	}
	return access, err
}

func load(config clientcmd.ClientConfig, files clientcmdapi.Config, overrides *clientcmd.ConfigOverrides) (Access, error) {
	context := cmp.Or(overrides.CurrentContext, files.CurrentContext)
	if err := checkContext(files, context, overrides); err != nil {
		return Access{}, err
	}
	restConfig, err := config.ClientConfig()
	if err != nil && !clientcmd.IsEmptyConfig(err) {
		err = Unusable(err)
	}
	namespace, _, _ := config.Namespace()
	inPod := context+overrides.Context.Cluster+overrides.ClusterInfo.Server == ""
	return Access{config: restConfig, context: context, Namespace: namespace, InPod: inPod}, err
}

// checkContext refuses a context that leads nowhere, which client-go would take as leave to use a pod's own cluster.
func checkContext(files clientcmdapi.Config, name string, overrides *clientcmd.ConfigOverrides) error {
	hasServer := overrides.ClusterInfo.Server != ""
	context := files.Contexts[name]
	switch {
	case name == "", context == nil && hasServer && overrides.CurrentContext == "":
		return nil
	case context == nil:
		return fmt.Errorf("the kubeconfig has no context %q; it has %s", shown(name), namesOf(files.Contexts))
	}
	if cluster := cmp.Or(overrides.Context.Cluster, context.Cluster); files.Clusters[cluster] == nil && !hasServer {
		return fmt.Errorf("the kubeconfig has no cluster %q for its context %s; it has %s", shown(cluster), name, namesOf(files.Clusters))
	}
	return nil
}

func namesOf[T any](entries map[string]T) string {
	return cmp.Or(phrase.ListOf(slices.Sorted(maps.Keys(entries))), "none")
}

// AsKubectl finds the cluster that kubectl would. kubeconfig may be "".
func AsKubectl(kubeconfig string, overrides *clientcmd.ConfigOverrides) (Access, error) {
	if isKubeconfigText(cmp.Or(kubeconfig, os.Getenv(clientcmd.RecommendedConfigPathEnvVar))) {
		return Access{}, errors.New("--kubeconfig and KUBECONFIG name files, and one holds a kubeconfig's own text")
	}
	access, err := loadFiles(kubectlFiles(kubeconfig), overrides)
	if clientcmd.IsEmptyConfig(err) {
		err = errors.New("no cluster is configured: use --kubeconfig, KUBECONFIG or ~/.kube/config, with a current context or --context")
	}
	return access, err
}

// KubectlContexts lists the contexts that kubectl would offer.
func KubectlContexts(kubeconfig string) []string {
	config, err := kubectlFiles(kubeconfig).Load()
	if err != nil {
		return nil
	}
	return slices.Sorted(maps.Keys(config.Contexts))
}

func kubectlFiles(kubeconfig string) *clientcmd.ClientConfigLoadingRules {
	files := clientcmd.NewDefaultClientConfigLoadingRules()
	// Migrating would write to the user's home.
	files.MigrationRules = nil
	files.ExplicitPath = expandHome(kubeconfig)
	return files
}
