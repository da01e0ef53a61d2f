// Package cluster reads from a Kubernetes API server: kinds, lists, watches and events.
//
// It only ever sends GET. Each error of a request is a *Fault, which says how long it is worth retrying.
package cluster

import (
	"net/http"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"

	"github.com/kubestatus/kubestatus/external/internal/credentials"
)

// Client talks to one API server.
type Client struct {
	api    *rest.RESTClient
	access credentials.Access
	// plugin is nil unless the credentials come from one.
	plugin *credentials.Plugin
	// answered is set once the server has shown itself to be there.
	answered      atomic.Bool
	mayBeStarting bool
	// ahead is how far this machine's clock was ahead of the Date of the last reply.
	ahead atomic.Int64
}

// Options tune a Client.
type Options struct {
	UserAgent string
	// MayBeStarting gives a server that has never answered the whole timeout, as one made in this apply needs.
	MayBeStarting bool
	// OnPluginOutput gets each line that a credential plugin writes to its stderr. It may be nil.
	OnPluginOutput func(line string)
}

// Connect prepares a client. It makes no request, so its error is always about the configuration.
func Connect(access credentials.Access, options Options) (*Client, error) {
	shortenPingTimeouts()
	config := access.Config()
	config.UserAgent = options.UserAgent
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	statusOnly := runtime.NewScheme()
	statusOnly.AddUnversionedTypes(kubeschema.GroupVersion{Version: "v1"}, &metav1.Status{})
	config.NegotiatedSerializer = serializer.NewCodecFactory(statusOnly).WithoutConversion()
	config.Wrap(withRetries)
	if config.ExecProvider != nil {
		config.Wrap(new(loginLimiter).wrap)
	}

	transport, plugin, err := credentials.Transport(config, options.OnPluginOutput)
	if err != nil {
		return nil, credentials.Unusable(err)
	}
	api, err := rest.UnversionedRESTClientForConfigAndClient(config, &http.Client{Transport: transport, CheckRedirect: followNoRedirect})
	if err != nil {
		return nil, credentials.Unusable(err)
	}
	return &Client{api: api, access: access, plugin: plugin, mayBeStarting: options.MayBeStarting}, nil
}

// String names the server and the kubeconfig context.
func (c *Client) String() string { return c.access.String() }

// ServerTime returns the time by the clock that also dates events. It may be up to a second behind.
func (c *Client) ServerTime() time.Time { return time.Now().Add(-time.Duration(c.ahead.Load())) }

// UsesPlugin reports whether a credential plugin may have been started.
func (c *Client) UsesPlugin() bool { return c.plugin != nil }
