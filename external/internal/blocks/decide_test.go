package blocks

import (
	"testing"

	"github.com/kubestatus/kubestatus/external/internal/wait"
)

func TestDecide(t *testing.T) {
	type s = situation
	whole := func(given s) s {
		given.hasAddresses, given.hasFields = true, true
		return given
	}
	moves := decision{hidesAll: true, waits: true, restarts: true, holds: true}
	for name, c := range map[string]struct {
		situation
		want decision
	}{
		"a steady plan":                 {whole(s{}), decision{}},
		"another change":                {whole(s{isPending: true}), decision{}},
		"a new wait":                    {whole(s{isNew: true}), decision{waits: true}},
		"a new object":                  {s{isReplaced: true, finding: wait.NotYet}, decision{hidesAll: true, waits: true, restarts: true}},
		"a moving edit":                 {whole(s{isMoved: true}), moves},
		"new triggers":                  {whole(s{triggersChanged: true}), moves},
		"a release's moving annotation": {whole(s{guessChanged: true}), decision{hidesAll: true, waits: true, restarts: true}},
		"an edit of what is read":       {whole(s{isEdited: true}), decision{hidesFields: true, waits: true, restarts: true}},
		"not ready":                     {whole(s{finding: wait.NotYet}), decision{waits: true}},
		"a lost value":                  {s{finding: wait.NotYet}, decision{waits: true, stop: ifAnswered}},
		"one lost at an upgrade":        {s{finding: wait.NotYet, isNew: true}, decision{waits: true, stop: ifPassed}},
		"one that a change may bring":   {s{finding: wait.NotYet, isPending: true}, decision{waits: true, restarts: true}},
		"one that may be unknown":       {s{finding: wait.NotYet, allowsUnknown: true}, decision{waits: true, restarts: true}},
		"a failure":                     {whole(s{finding: wait.Failed}), decision{waits: true, stop: always}},
		"one that a change may mend":    {whole(s{finding: wait.Failed, isPending: true}), decision{waits: true}},
		"a misspelt field, whatever":    {s{finding: wait.Impossible, isPending: true, isReplaced: true, allowsUnknown: true}, decision{waits: true, stop: always}},
		"no access, whatever is edited": {s{finding: wait.Unreadable, triggersChanged: true, allowsUnknown: true}, decision{waits: true, stop: ifPassed}},
		"none for a new wait":           {s{finding: wait.Unreadable, isNew: true}, decision{waits: true, stop: always}},
		"none to an object that exists": {s{finding: wait.Unreadable, isNew: true, isPending: true, isInState: true}, decision{waits: true, stop: always}},
		"no login, whatever is made":    {s{finding: wait.NoLogin, isNew: true, isPending: true}, decision{waits: true, stop: always}},
		"a cluster that is to come":     {s{finding: wait.Unreadable, isNew: true, isPending: true}, decision{waits: true, stop: ifPassed}},
		"a peek in the apply":           {s{isLate: true, finding: wait.Unreadable}, decision{hidesAll: true, waits: true, restarts: true}},
	} {
		got := decide(c.situation)
		if got.wayOut = ""; got != c.want {
			t.Errorf("%s: %+v, not %+v", name, got, c.want)
		}
	}
}
