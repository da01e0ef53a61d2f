package cluster

import (
	"errors"
	"maps"
	"slices"

	"k8s.io/client-go/tools/clientcmd"
)

// KubectlAccess finds the cluster and the default namespace that kubectl would. kubeconfig may be "".
func KubectlAccess(kubeconfig string, overrides *clientcmd.ConfigOverrides) (access Access, namespace string, err error) {
	config := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(kubectlFiles(kubeconfig), overrides)
	if access, err = load(config, overrides.CurrentContext); clientcmd.IsEmptyConfig(err) {
		err = errors.New("no cluster is configured: use --kubeconfig, KUBECONFIG or ~/.kube/config, with a current context or --context")
	}
	if err != nil {
		return Access{}, "", err
	}
	namespace, _, err = config.Namespace()
	return access, namespace, err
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
