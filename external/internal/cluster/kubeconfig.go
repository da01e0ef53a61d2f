package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubestatus/kubestatus/external/internal/status"
)

// load turns client-go's errors into sentences that quote nothing from a kubeconfig but its names.
func load(config clientcmd.ClientConfig, context string) (Access, error) {
	files, err := config.RawConfig()
	if err != nil {
		return Access{}, unreadableKubeconfig(err)
	}
	context = cmp.Or(context, files.CurrentContext)
	if context != "" && files.Contexts[context] == nil && context != files.CurrentContext {
		known := status.ListOf(slices.Sorted(maps.Keys(files.Contexts)))
		return Access{}, fmt.Errorf("the kubeconfig has no context %q; it has %s", context, cmp.Or(known, "none"))
	}
	restConfig, err := config.ClientConfig()
	if err != nil && !clientcmd.IsEmptyConfig(err) {
		err = errors.New("the credentials cannot be used: " + withoutPasswords(strings.TrimPrefix(err.Error(), "invalid configuration: ")))
	}
	return Access{restConfig, context}, err
}

// unreadableKubeconfig keeps the file and the line, and drops the parser's words, which may quote a secret.
func unreadableKubeconfig(err error) error {
	parts := regexp.MustCompile(`error loading config file ("[^"]*"): (?s:(.*))`).FindStringSubmatch(err.Error())
	if parts == nil {
		return errors.New("the kubeconfig cannot be read: " + strings.TrimPrefix(err.Error(), "stat "))
	}
	detail := regexp.MustCompile(`line \d+|permission denied|is a directory|illegal base64 data|duplicate name "[^"]*"`).FindString(parts[2])
	return fmt.Errorf("the kubeconfig %s cannot be read (%s)", parts[1], cmp.Or(detail, "it is not a kubeconfig's YAML"))
}

// withoutPasswords removes the user and password from each URL in text.
func withoutPasswords(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return regexp.MustCompile(`(://|")[^\s"]*@`).ReplaceAllString(text, "$1")
}
