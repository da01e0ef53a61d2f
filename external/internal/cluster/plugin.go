package cluster

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

// pluginFault returns nil unless the plugin is at fault. client-go flattens its errors, so only their text tells them apart.
func (c *Client) pluginFault(err error, state *requestState) *Fault {
	p := c.plugin
	if p == nil {
		return nil
	}
	subject := "the credential plugin " + p.Name()
	_, cause, failed := strings.Cut(err.Error(), "getting credentials: ")
	if !failed {
		if errors.Is(err, errSilent) && !state.sent.Load() {
			return &Fault{Problem: subject + " has not finished", Hints: p.LastOutput(), RetryFor: UntilTimeout}
		}
		return nil
	}
	fault := &Fault{Hints: p.LastOutput()}
	_, code, exited := strings.Cut(cause, "failed with exit code ")
	switch {
	case exited:
		// One more try or two covers a cloud API's hiccup without making a lapsed login slow to report.
		fault.Problem, fault.RetryFor = fmt.Sprintf("%s failed with exit status %s", subject, code), 3*time.Second
	case strings.Contains(cause, "not found"), strings.Contains(cause, "no such file"):
		fault.Problem = subject + " is not installed"
		fault.Hints = []string{strings.TrimSpace("Install it, or put it on the PATH. " + phrase.OneLine(p.Config.InstallHint))}
	case strings.HasPrefix(cause, "decoding stdout"), strings.HasSuffix(cause, "/__internal"):
		// The decoder quotes the output, which may be a token.
		fault.Problem = fmt.Sprintf("%s did not print an ExecCredential of %s", subject, p.Config.APIVersion)
	default:
		fault.Problem = subject + " cannot be used: " + phrase.OneLine(strings.ReplaceAll(strings.TrimPrefix(cause, "exec: "), p.Config.Command, p.Name()))
	}
	if c.answered.Load() {
		fault.RetryFor = GracePeriod
	}
	return fault
}

// errRejected stands for a 401 that client-go must not see.
var errRejected = errors.New("the credentials are rejected")

// loginLimiter keeps a rejected token from running the credential plugin at every request, as client-go would.
// The plugin runs again at once, and then once more half way through the grace period.
type loginLimiter struct {
	mutex sync.Mutex
	// logins counts those since the first of the present run of rejections.
	logins        int
	rejectedSince time.Time
}

func (l *loginLimiter) wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripFunc(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		if err == nil && l.hides(response.StatusCode) {
			_ = response.Body.Close()
			return nil, errRejected
		}
		return response, err
	})
}

func (l *loginLimiter) hides(code int) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case code != http.StatusUnauthorized:
		l.logins = 0
	case l.logins == 0:
		l.logins, l.rejectedSince = 1, time.Now()
	case l.logins == 1 && time.Since(l.rejectedSince) > GracePeriod/2:
		l.logins = 2
	default:
		return true
	}
	return false
}
