package lab

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubestatus/kubestatus/internal/encode"
)

// Call makes a request as Admin. body is nil, JSON text, or a value to marshal. A PATCH is a merge patch.
func (l *Lab) Call(method, path string, body any) (gjson.Result, error) {
	request := l.client.Verb(method).RequestURI(path).Timeout(time.Minute).SetHeader("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.SetHeader("Content-Type", "application/merge-patch+json")
	}
	if text, isText := body.(string); isText {
		request.Body([]byte(text))
	} else if body != nil {
		request.Body([]byte(encode.JSON(body)))
	}
	reply, err := request.DoRaw(context.Background())
	if err != nil {
		return gjson.Result{}, fmt.Errorf("%s %s: %w: %s", method, path, err, gjson.GetBytes(reply, "message"))
	}
	return gjson.ParseBytes(reply), nil
}

// serving returns an IsReady that holds once each of the paths can be read.
func (l *Lab) serving(paths ...string) func(string) bool {
	return func(string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool {
			_, err := l.Call(http.MethodGet, path, nil)
			return err != nil
		})
	}
}

// onEach calls found once for each object that is in the collection or enters it, until ctx ends.
func (l *Lab) onEach(ctx context.Context, collection string, found func(object gjson.Result)) {
	seen := map[string]bool{}
	wait.Until(func() {
		stream, err := l.client.Get().RequestURI(collection + "?watch=true&resourceVersion=0").Stream(ctx)
		if err != nil {
			return
		}
		var event struct{ Object json.RawMessage }
		for events := json.NewDecoder(stream); events.Decode(&event) == nil; {
			object := gjson.ParseBytes(event.Object)
			if uid := object.Get("metadata.uid").Str; uid != "" && !seen[uid] {
				seen[uid] = true
				found(object)
			}
		}
		_ = stream.Close()
	}, time.Second, ctx.Done())
}
