package cluster

import (
	"context"
	"reflect"
	"time"

	"github.com/kubestatus/kubestatus/internal/kinds"
)

// rediscoveryInterval is how often a wait for a CRD reads every group again, for one that only starts with the name.
const rediscoveryInterval = 30 * time.Second

// lateKind is what the last whole discovery said of a kind that is not served yet. That reply grows with the number of
// CRDs, so it is repeated only when the kind's own group changes.
type lateKind struct {
	fault Fault
	// group is what the group served before that discovery.
	group []kinds.Kind
	at    time.Time
}

// discoverKind finds the target's kind.
func (t *Target) discoverKind(ctx context.Context) (kinds.Kind, error) {
	var group []kinds.Kind
	if t.late != nil {
		var err error
		if group, err = t.kindsOf(ctx, t.ref.Group); err == nil && reflect.DeepEqual(group, t.late.group) && time.Since(t.late.at) < rediscoveryInterval {
			return kinds.Kind{}, new(t.late.fault)
		}
	}
	kind, err := t.discover(ctx, t.ref)
	if t.late = nil; err != nil && AsFault(err).NotServed {
		t.late = &lateKind{*AsFault(err), group, time.Now()}
	}
	return kind, err
}
