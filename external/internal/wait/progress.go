package wait

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/explain"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/pause"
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
	states     int
	noted      sync.Map
	notes      atomic.Int64

	// followed stops the following of each object's warnings and pods, by its uid.
	followed      map[string]context.CancelFunc
	checkedSchema bool
}

func (r *reporter) setState(line string) {
	// Each of thousands of objects may change the line.
	const pauseForSeveral = 5 * time.Second
	if r.progress != nil && line != r.state && (!r.several && r.states < mostNotes || time.Since(r.stateSince) > pauseForSeveral) {
		r.state, r.stateSince, r.states = line, time.Now(), r.states+1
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
	if !r.several || len(r.followed) == 0 {
		r.followObjects(ctx, append([]status.Verdict{verdict}, verdict.HeldUpBy...))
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

// followObjects follows the objects of these verdicts, and no others.
func (r *reporter) followObjects(ctx context.Context, verdicts []status.Verdict) {
	followed := map[string]context.CancelFunc{}
	for _, verdict := range verdicts {
		if verdict.Object == nil || verdict.Object.UID == "" {
			continue
		}
		// An object that is ready has no pods to follow, but may have them later.
		key := verdict.Object.UID + verdict.PodSelector
		if followed[key] = r.followed[key]; followed[key] == nil {
			followed[key] = r.followObject(ctx, verdict)
		}
		delete(r.followed, key)
	}
	for _, stop := range r.followed {
		stop()
	}
	r.followed = followed
}

func (r *reporter) followObject(ctx context.Context, verdict status.Verdict) context.CancelFunc {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		// Most objects of a release hold it up only for a moment, and are not worth a watch.
		if verdict.Object.Member != nil && !pause.For(ctx, time.Second) {
			return
		}
		r.source.FollowWarnings(ctx, *verdict.Object, func(warning cluster.Event) {
			r.noteOnce(explain.About(verdict, warning.Reason+warning.Message), explain.About(verdict, warning.String()))
		})
	}()
	if verdict.PodSelector != "" {
		go r.followPods(ctx, verdict)
	}
	return stop
}

// followPods polls, since a watch of a large workload's pods would cost far more than the wait itself.
func (r *reporter) followPods(ctx context.Context, verdict status.Verdict) {
	const firstPause, longestPause = time.Second, 15 * time.Second
	for length := firstPause; pause.For(ctx, length); length = min(2*length, longestPause) {
		for _, line := range podTroubles(ctx, r.source, verdict, false) {
			r.noteOnce(line, explain.About(verdict, line))
		}
	}
}
