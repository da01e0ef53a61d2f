package wait

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// Progress is told how a wait is going. Its methods may be called from several goroutines.
type Progress interface {
	// State replaces the last state.
	State(line string)
	// Note is something that stays true, such as a Warning event.
	Note(line string)
}

// mostNotes keeps a controller that words each warning anew from flooding the output.
const mostNotes = 20

// reporter tells a Progress each thing once. Without one it does nothing, and so makes no request.
type reporter struct {
	progress Progress
	source   Source
	// several is set for a wait on all objects, of which it follows only the first that holds it up.
	several    bool
	state      string
	stateSince time.Time
	noted      sync.Map
	notes      atomic.Int64

	// followedUID is the object whose warnings are being followed.
	followedUID   string
	stopFollowing context.CancelFunc
	checkedSchema bool
	followsPods   bool
}

func (r *reporter) setState(line string) {
	// Each of thousands of objects may change the line.
	const pauseForSeveral = 5 * time.Second
	if r.progress != nil && line != r.state && (!r.several || time.Since(r.stateSince) > pauseForSeveral) {
		r.state, r.stateSince = line, time.Now()
		r.progress.State(line)
	}
}

func (r *reporter) noteOnce(key, line string) {
	if r.progress == nil || r.notes.Load() > mostNotes {
		return
	}
	if _, already := r.noted.LoadOrStore(key, true); already {
		return
	}
	if r.notes.Add(1) > mostNotes {
		line = "Further warnings are left out. If the wait fails, its message has the latest."
	}
	r.progress.Note(line)
}

// follow notes the likely causes of a verdict in the background, until ctx ends.
func (r *reporter) follow(ctx context.Context, verdict status.Verdict) {
	if r.progress == nil {
		return
	}
	if verdict.Object != nil && verdict.Object.UID != r.followedUID && (!r.several || r.followedUID == "") {
		r.followWarnings(ctx, *verdict.Object)
	}
	if verdict.PodSelector != "" && !r.followsPods {
		r.followsPods = true
		go r.followPods(ctx, verdict)
	}
	if kind := r.source.Kind(); !r.checkedSchema && len(verdict.Absent) > 0 && !kinds.IsBuiltInGroup(kind.Group) {
		r.checkedSchema = true
		go func() {
			for _, line := range pathsNotInSchema(ctx, r.source, kind, verdict.Absent) {
				r.noteOnce(line, line)
			}
		}()
	}
}

func (r *reporter) followWarnings(ctx context.Context, object status.Object) {
	if r.stopFollowing != nil {
		r.stopFollowing()
	}
	ctx, r.stopFollowing = context.WithCancel(ctx)
	r.followedUID = object.UID
	go r.source.FollowWarnings(ctx, object, func(warning cluster.Event) {
		r.noteOnce(warning.Reason+warning.Message, warning.String())
	})
}

// followPods polls, since a watch of a large workload's pods would cost far more than the wait itself.
func (r *reporter) followPods(ctx context.Context, verdict status.Verdict) {
	const firstPause, longestPause = time.Second, 15 * time.Second
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		for _, line := range podTroubles(ctx, r.source, verdict, false) {
			r.noteOnce(line, line)
		}
	}
}
