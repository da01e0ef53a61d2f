// Package credentials works out which server to read, and as whom. It makes no request.
package credentials

import (
	"strings"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // The kubernetes provider takes this auth-provider too.
	"k8s.io/client-go/rest"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

// Access is how to reach one cluster.
type Access struct {
	config *rest.Config
	// context names the kubeconfig context, if one was used.
	context string
	// Namespace is the context's default, which kubectl uses and the kubernetes provider does not.
	Namespace string
	// InPod is set when nothing named a server, so that client-go took the pod's own.
	InPod bool
}

// String names the server and the kubeconfig context.
func (a Access) String() string {
	server := phrase.WithoutPasswords(a.config.Host)
	switch {
	case a.InPod:
		return server + " (the cluster that this pod runs in, since no other is configured)"
	case a.context != "":
		return server + " (context " + shown(a.context) + ")"
	}
	return server
}

// server is the same for two spellings of one address.
func (a Access) server() string {
	return strings.TrimSuffix(strings.TrimRight(strings.ToLower(phrase.WithoutPasswords(a.config.Host)), "/"), ":443")
}

// Config returns a copy of client-go's settings.
func (a Access) Config() *rest.Config { return rest.CopyConfig(a.config) }

// IsPlainHTTP reports whether the server is http://, to which client-go sends no credentials.
func (a Access) IsPlainHTTP() bool { return strings.HasPrefix(a.config.Host, "http://") }

// IsRefreshable reports whether the credentials may be different at the next try.
func (a Access) IsRefreshable() bool {
	c := a.config
	// client-go ignores a plugin beside a static credential.
	static := c.BearerToken != "" || c.Username != "" || len(c.CertData) > 0 || c.CertFile != ""
	return c.BearerTokenFile != "" || c.AuthProvider != nil || c.ExecProvider != nil && !static
}
