package cluster

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

const (
	// silenceLimit is how long a connection may say nothing before it counts as dead.
	silenceLimit = 10 * time.Second
	// maxReplyBytes is far above any page that is asked for.
	maxReplyBytes = 128 << 20
)

var errSilent = fmt.Errorf("the connection is silent: %w", os.ErrDeadlineExceeded)

// requestState carries facts about one request between the client and its transport, past client-go.
type requestState struct {
	watch bool
	// sent is set once the request has its credentials.
	sent       atomic.Bool
	retryAfter atomic.Int64
	// date is the reply's, in Unix seconds.
	date atomic.Int64
}

type requestStateKey struct{}

// shortenPingTimeouts makes HTTP/2 notice a dead connection in silenceLimit rather than 45 s. client-go has no other switch.
func shortenPingTimeouts() {
	for _, name := range []string{"HTTP2_READ_IDLE_TIMEOUT_SECONDS", "HTTP2_PING_TIMEOUT_SECONDS"} {
		if os.Getenv(name) == "" {
			_ = os.Setenv(name, strconv.Itoa(int(silenceLimit.Seconds())/2))
		}
	}
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func followNoRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// withRetries goes under client-go, whose own retries are off. It gives a single request a few quick tries, and
// leaves watches and every longer pause to the wait's loop, which can say what it is waiting for.
func withRetries(next http.RoundTripper) http.RoundTripper {
	attempt := roundTripFunc(func(request *http.Request) (*http.Response, error) { return send(next, request) })
	retrying := &retryablehttp.RoundTripper{Client: &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: attempt, CheckRedirect: followNoRedirect},
		RetryMax:     2,
		RetryWaitMin: 100 * time.Millisecond,
		RetryWaitMax: 200 * time.Millisecond,
		Backoff:      retryablehttp.DefaultBackoff,
		CheckRetry:   isWorthRetrying,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}}
	return roundTripFunc(func(request *http.Request) (*http.Response, error) {
		if stateOf(request).watch {
			return attempt(request)
		}
		return retrying.RoundTrip(request)
	})
}

func stateOf(request *http.Request) *requestState {
	state, _ := request.Context().Value(requestStateKey{}).(*requestState)
	return cmp.Or(state, &requestState{})
}

func isWorthRetrying(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err != nil {
		return phrase.IsCutShort(err) && ctx.Err() == nil, nil
	}
	return response.StatusCode >= http.StatusInternalServerError && response.Header.Get("Retry-After") == "", nil
}

// send makes one attempt and ends it if the connection goes silent.
func send(next http.RoundTripper, request *http.Request) (*http.Response, error) {
	state := stateOf(request)
	state.sent.Store(true)
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &timedBody{cancel: cancel, idle: time.AfterFunc(silenceLimit, func() { cancel(errSilent) })}
	response, err := next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		body.stop()
		return nil, err
	}
	// With no pause of its own, the backoff is what Retry-After asks for.
	state.retryAfter.Store(int64(retryablehttp.DefaultBackoff(0, 0, 0, response)))
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		state.date.Store(date.Unix())
	}
	body.ReadCloser, response.Body = response.Body, body
	if state.watch && response.StatusCode == http.StatusOK {
		if response.ProtoMajor >= 2 {
			// Pings tell a quiet watch from a dead one. Over HTTP/1.1 nothing does, so a quiet one is renewed.
			body.idle.Stop()
			body.idle = nil
		}
		return response, nil
	}
	// Reading the whole reply here lets one that is cut short be tried again.
	defer func() { _ = body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(body, maxReplyBytes))
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(reply))
	return response, nil
}

// timedBody restarts the idle timer whenever data comes.
type timedBody struct {
	io.ReadCloser
	idle   *time.Timer
	cancel context.CancelCauseFunc
}

func (b *timedBody) Read(buffer []byte) (int, error) {
	if b.idle != nil {
		b.idle.Reset(silenceLimit)
	}
	return b.ReadCloser.Read(buffer)
}

func (b *timedBody) Close() error {
	defer b.stop()
	return b.ReadCloser.Close()
}

func (b *timedBody) stop() {
	if b.idle != nil {
		b.idle.Stop()
	}
	b.cancel(nil)
}
