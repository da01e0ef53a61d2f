package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/kubestatus/kubestatus/internal/pause"
)

type request struct {
	path   string
	params url.Values
	accept string
}

// get returns a reply that is a whole JSON object.
func (c *Client) get(ctx context.Context, r request) (gjson.Result, error) {
	state := &requestState{}
	body, err := c.open(ctx, r, state)
	if hasCode(err, http.StatusUnauthorized) && c.plugin != nil && c.access.IsRefreshable() {
		// The 401 may have made client-go run the plugin again.
		body, err = c.open(ctx, r, state)
	}
	if err != nil {
		return gjson.Result{}, err
	}
	defer func() { _ = body.Close() }()
	if date := state.date.Load(); date > 0 {
		c.ahead.Store(int64(time.Since(time.Unix(date, 0))))
	}
	var text strings.Builder
	if _, err := io.Copy(&text, body); err != nil {
		return gjson.Result{}, c.faultOf(err, state)
	}
	reply := gjson.Parse(text.String())
	if !reply.IsObject() || !gjson.Valid(text.String()) {
		return gjson.Result{}, c.notKubernetes()
	}
	return reply, nil
}

// open returns when ctx ends even if a credential plugin, which client-go runs with no context, does not.
func (c *Client) open(ctx context.Context, r request, state *requestState) (io.ReadCloser, error) {
	call := c.api.Get().AbsPath(r.path).MaxRetries(0).SetHeader("Accept", r.accept+"application/json")
	for name := range r.params {
		call.Param(name, r.params.Get(name))
	}
	// The end of ctx also closes a body that comes too late.
	var body io.ReadCloser
	done := make(chan error, 1)
	go func() {
		var err error
		body, err = call.Stream(context.WithValue(ctx, requestStateKey{}, state))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, c.faultOf(errSilent, state)
	case err := <-done:
		if err != nil {
			return nil, c.faultOf(err, state)
		}
		return body, nil
	}
}

// list returns one page, and makes sure that it is a list: any other reply must not be taken for "not found".
func (c *Client) list(ctx context.Context, r request) (gjson.Result, error) {
	page, err := c.get(ctx, r)
	if err != nil {
		return page, err
	}
	if items := page.Get("items"); !items.IsArray() && items.Raw != "null" {
		return page, c.notKubernetes()
	}
	c.answered.Store(true)
	return page, nil
}

// eachPage reads a list for as long as visit wants more, and returns where a watch of it starts.
func (c *Client) eachPage(ctx context.Context, r request, visit func(items []gjson.Result) (wantsMore bool)) (version string, err error) {
	r.params.Set("limit", cmp.Or(r.params.Get("limit"), pageLimit))
	for {
		page, err := c.list(ctx, r)
		if err != nil {
			return "", err
		}
		metadata := page.Get("metadata")
		if !visit(page.Get("items").Array()) || metadata.Get("continue").Str == "" {
			return metadata.Get("resourceVersion").Str, nil
		}
		r.params.Set("continue", metadata.Get("continue").Str)
	}
}

// inParallel asks for each of count things. It asks again when the server is too busy, so that one refusal does not
// discard the other answers.
func inParallel(ctx context.Context, count int, ask func(context.Context, int) error) error {
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(mostAtOnce)
	for i := range count {
		requests.Go(func() error { return patiently(ctx, func() error { return ask(ctx, i) }) })
	}
	return requests.Wait()
}

func patiently(ctx context.Context, ask func() error) error {
	for {
		err := ask()
		if !hasCode(err, http.StatusTooManyRequests) || !pause.For(ctx, max(AsFault(err).RetryAfter, time.Second/4)) {
			return err
		}
	}
}

// watch delivers the changes after version until the stream ends, which is no error.
func (c *Client) watch(ctx context.Context, r request, version string, deliver func(object string, deleted bool)) error {
	r.params.Set("watch", "true")
	r.params.Set("resourceVersion", version)
	state := &requestState{watch: true}
	body, err := c.open(ctx, r, state)
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()
	for stream := json.NewDecoder(body); ; {
		var event struct {
			Type   string
			Object json.RawMessage
		}
		if err := stream.Decode(&event); errors.Is(err, io.EOF) || errors.Is(err, errSilent) {
			return nil
		} else if _, garbled := errors.AsType[*json.SyntaxError](err); garbled {
			return c.notKubernetes()
		} else if err != nil {
			return c.faultOf(err, state)
		}
		switch event.Type {
		case "ADDED", "MODIFIED", "DELETED":
			deliver(string(event.Object), event.Type == "DELETED")
		case "BOOKMARK":
		case "ERROR":
			refusal := gjson.ParseBytes(event.Object)
			state.retryAfter.Store(refusal.Get("details.retryAfterSeconds").Int() * 1e9)
			return c.statusFault(int(refusal.Get("code").Int()), refusal.Get("message").Str, state)
		default:
			return c.notKubernetes()
		}
	}
}
