package cluster

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

// How long a fault may last before the wait gives up.
const (
	// GracePeriod covers new roles and new clusters, which take a moment.
	GracePeriod = 15 * time.Second
	// UntilTimeout leaves it to the timeout.
	UntilTimeout time.Duration = math.MaxInt64
)

// Fault is why the cluster gave no answer, in words for the user.
type Fault struct {
	// Problem is a clause, as in "the server refused the connection".
	Problem string
	// Hints are sentences that name the way out.
	Hints []string
	// RetryFor is how long to keep trying while this lasts; 0 means not at all.
	RetryFor time.Duration
	// RetryAfter is the pause that the server asked for.
	RetryAfter time.Duration
	// NotServed means that the cluster answered, and does not have the kind yet.
	NotServed bool
	// IsUnanswered means that nothing has ever answered at the server's address, and IsLogin that the credentials do not serve.
	IsUnanswered, IsLogin bool

	// hasNoSuchKind is NotServed at any version of the group.
	hasNoSuchKind bool
	code          int
	// aboutName is the object that a 404 is about, or "" if it is about the kind.
	aboutName string
}

// Error returns the problem.
func (f *Fault) Error() string { return f.Problem }

// AsFault returns err as a *Fault. Any other error is taken to be passing.
func AsFault(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	return &Fault{Problem: err.Error(), RetryFor: UntilTimeout}
}

func hasCode(err error, code int) bool {
	return err != nil && AsFault(err).code == code
}

// faultOf turns any error of a request into a *Fault.
func (c *Client) faultOf(err error, state *requestState) *Fault {
	if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok {
		fault := c.statusFault(int(refusal.ErrStatus.Code), refusal.ErrStatus.Message, state)
		if details := refusal.ErrStatus.Details; details != nil {
			fault.aboutName = details.Name
			fault.RetryAfter = max(fault.RetryAfter, time.Duration(details.RetryAfterSeconds)*time.Second)
		}
		if apierrors.IsUnexpectedServerError(err) && fault.code >= http.StatusInternalServerError {
			// The body is a proxy's page, not the API server's explanation.
			fault.Problem = answered(fault.code, "")
		}
		return fault
	}
	if errors.Is(err, errRejected) {
		return c.statusFault(http.StatusUnauthorized, "", state)
	}
	if fault := cmp.Or(c.pluginFault(err, state), tlsFault(err)); fault != nil {
		fault.IsLogin = true
		return fault
	}
	peer := "the server"
	if operation, ok := errors.AsType[*net.OpError](err); ok && operation.Op == "proxyconnect" {
		peer = "the proxy"
	}
	return c.unanswered(phrase.NetworkError(peer, err))
}

func (c *Client) notKubernetes() *Fault {
	return c.unanswered("the server's reply is not Kubernetes JSON")
}

// unanswered is passing for a server that has answered before, and gets only the grace for one that never has.
func (c *Client) unanswered(problem string) *Fault {
	fault := &Fault{Problem: problem, RetryFor: UntilTimeout}
	if !c.answered.Load() {
		if fault.IsUnanswered = true; !c.mayBeStarting {
			fault.RetryFor = GracePeriod
		}
		fault.Hints = []string{"Check the server's address, and that this machine can reach it (VPN, proxy_url, allowed networks)."}
	}
	return fault
}

func (c *Client) statusFault(code int, message string, state *requestState) *Fault {
	fault := &Fault{Problem: answered(code, message), RetryFor: UntilTimeout, RetryAfter: time.Duration(state.retryAfter.Load()), code: code}
	fault.IsLogin = code == http.StatusUnauthorized || code == http.StatusForbidden && strings.Contains(message, "system:anonymous")
	switch {
	case code == http.StatusUnauthorized:
		fault.Problem, fault.RetryFor = "the server rejected the credentials (401 Unauthorized)", 0
		fault.Hints = append([]string{"Check that they are for this cluster and have not expired."}, c.plugin.LastOutput()...)
		if c.access.IsRefreshable() {
			fault.RetryFor = GracePeriod
		}
	case code == http.StatusForbidden:
		fault.Problem, fault.RetryFor = "it is forbidden: "+phrase.OneLine(message), GracePeriod
	case code == http.StatusNotFound, code < http.StatusBadRequest:
		fault.Problem, fault.RetryFor = answered(code, ""), GracePeriod
		fault.Hints = []string{"Check that the address is a Kubernetes API server's."}
		return fault
	case code == http.StatusBadRequest, code == http.StatusMethodNotAllowed, code == http.StatusUnprocessableEntity:
		fault.RetryFor = 0
	}
	if c.access.IsPlainHTTP() && fault.RetryFor != UntilTimeout {
		fault.Hints = append(fault.Hints, "No credentials are sent to an http:// server; it is probably https://.")
	}
	c.answered.Store(true)
	return fault
}

func answered(code int, message string) string {
	problem := fmt.Sprintf("the server answered %d %s", code, http.StatusText(code))
	if message != "" {
		problem += ": " + phrase.OneLine(message)
	}
	return problem
}

func tlsFault(err error) *Fault {
	if wrong, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &Fault{
			Problem: "the server's certificate is not trusted: " + phrase.OneLine(strings.TrimPrefix(wrong.Err.Error(), "x509: ")),
			Hints:   []string{"Check cluster_ca_certificate and tls_server_name, or their like in the kubeconfig."},
		}
	}
	if _, alert, ok := strings.Cut(err.Error(), "remote error: tls: "); ok && strings.Contains(alert, "certificate") {
		return &Fault{
			Problem: "the server rejected the client certificate: " + alert,
			Hints:   []string{"Check that the credentials are for this cluster and have not expired."},
		}
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return &Fault{Problem: "the server does not speak TLS", Hints: []string{"Check the scheme and the port of its address."}}
	}
	return nil
}

func isRefused(err error) bool {
	return hasCode(err, http.StatusForbidden) || hasCode(err, http.StatusMethodNotAllowed)
}

// ifForbidden adds a hint to such an error, and returns any other as it is.
func ifForbidden(err error, hint string, args ...any) error {
	if hasCode(err, http.StatusForbidden) {
		AsFault(err).Hints = append(AsFault(err).Hints, fmt.Sprintf(hint, args...))
	}
	return err
}
