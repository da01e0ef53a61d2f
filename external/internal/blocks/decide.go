package blocks

import "github.com/kubestatus/kubestatus/external/internal/wait"

// situation is all that a plan knows of one wait.
type situation struct {
	// isLate says that Terraform has put the peek itself off until the apply, so every value has been unknown.
	isLate        bool
	allowsUnknown bool
	// isPending says that this plan changes something in after or resource.
	isPending bool
	// isNew says that there are no earlier inputs to compare with, as for a new wait or after an upgrade.
	isNew bool

	// isReplaced, isMoved and isEdited are about the object's own resource: it is created or replaced, it gets an edit
	// that can move its address, or it gets one that can change its fields.
	isReplaced, isMoved, isEdited bool
	// isInState says that this resource is given, and that an earlier apply has made its object.
	isInState bool
	// guessChanged is a change of the moving annotations anywhere in a release's values, which may be another object's.
	triggersChanged, guessChanged bool

	finding                 wait.Finding
	hasAddresses, hasFields bool
}

// stop says when the plan fails. Only Terraform knows the last two, since it learns them after the peek.
type stop string

const (
	never  stop = ""
	always stop = "always"
	// ifPassed holds if this wait has ever passed.
	ifPassed stop = "passed"
	// ifAnswered holds if it has passed with this question, and since its values were last unknown.
	ifAnswered stop = "answered"
)

// decision is what the plan shows and what the apply does. A value that is not there is unknown in any case.
type decision struct {
	hidesAll, hidesFields bool
	// waits makes the gate run. Without it, a change in after or resource is still checked.
	waits bool
	// restarts says that unknown values are expected, so a later plan that lacks them may wait again.
	restarts bool
	// holds keeps the apply from taking the address that the object has now.
	holds  bool
	stop   stop
	wayOut string
}

const (
	accessFirst = "If this apply is what brings the access, apply that part first, with -target."
	mendFirst   = "If this apply is what mends that, name that part in after (in Go, After), or apply it first with -target."
	hasGone     = "An earlier apply passed its values on, and Terraform would destroy whatever an unknown one replaces. To wait all the same, set allow_unknown (in Go, Wait.AllowUnknown).\n  " + mendFirst
)

// decide has the rule that a value is unknown only if this plan changes what decides it, because Terraform destroys some
// resources whose input is unknown.
func decide(s situation) decision {
	lacksValues, isBlind := !s.hasAddresses || !s.hasFields, s.finding == wait.Unreadable || s.finding == wait.NoLogin
	switch {
	case s.isLate:
		return decision{hidesAll: true, waits: true, restarts: true}
	case s.finding == wait.Impossible:
		return decision{waits: true, stop: always}
	case s.finding == wait.Unreadable && s.isPending && !s.isInState, isBlind && s.allowsUnknown:
		// A first apply may be about to make the cluster, or the role that may read it.
		return decision{waits: true, stop: ifPassed, wayOut: accessFirst}
	case isBlind:
		// Even a new wait may feed what exists.
		return decision{waits: true, stop: always, wayOut: accessFirst}
	case s.isReplaced || s.isMoved || s.triggersChanged || s.guessChanged:
		// After a guess, the gate holds if it finds the object edited.
		return decision{hidesAll: true, waits: true, restarts: true, holds: !s.isReplaced && (s.isMoved || s.triggersChanged)}
	case s.isEdited:
		return decision{hidesFields: true, waits: true, restarts: true}
	case s.finding == wait.Ready:
		return decision{waits: s.isNew}
	case s.isPending || s.allowsUnknown:
		return decision{waits: true, restarts: lacksValues}
	case s.finding == wait.Failed:
		return decision{waits: true, stop: always, wayOut: mendFirst}
	case !lacksValues:
		return decision{waits: true}
	case s.isNew && !s.hasAddresses:
		// After an upgrade, the question only looks new.
		return decision{waits: true, stop: ifPassed, wayOut: hasGone}
	}
	return decision{waits: true, stop: ifAnswered, wayOut: hasGone}
}
