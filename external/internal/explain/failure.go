package explain

import (
	"fmt"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/status"
)

// Ending is why a wait that did not hold came to an end.
type Ending int

// The endings.
const (
	TimedOut Ending = iota
	// GaveUp is a verdict or a fault that more time would not mend.
	GaveUp
	Interrupted
)

// Outcome is all that is known of a wait that did not hold. It keeps the last verdict and the last fault apart, so
// that neither hides the other.
type Outcome struct {
	Subject, Cluster string
	Ending           Ending
	Timeout, Elapsed time.Duration
	// Verdict is the zero value if the objects were never read.
	Verdict status.Verdict
	// Fault is nil unless the last request failed.
	Fault *cluster.Fault
	// Diagnosis is what further requests found, such as Warning events.
	Diagnosis []string
}

// Failure is why a wait did not hold: one sentence, and the facts and ways out that go under it.
type Failure struct {
	Headline string
	Details  []string
	// Fault is set if the cluster was never read.
	Fault *cluster.Fault
}

// Error returns the whole message.
func (f *Failure) Error() string {
	return strings.Join(append([]string{f.Headline}, f.Details...), "\n  ")
}

// Failure words the outcome.
func (o Outcome) Failure() *Failure {
	const mostSeen = 20
	f := &Failure{Headline: o.headline()}
	if o.Verdict.State == status.Unread {
		f.Fault = o.Fault
	}
	seen := o.Verdict.Seen
	if o.isAboutFault() && o.Verdict.State != status.Unread {
		seen = append([]string{"it " + o.Verdict.Reason}, seen...)
	}
	if len(seen) > 0 {
		f.Details = append(f.Details, "Last seen: "+strings.Join(seen[:min(len(seen), mostSeen)], ", "))
	}
	for _, own := range o.Verdict.HeldUpBy {
		f.Details = append(f.Details, strings.Join(append([]string{Pending(own.Object.Label(), own) + "."}, own.Hints...), " "))
	}
	f.Details = append(f.Details, o.Diagnosis...)
	f.Details = append(f.Details, o.Verdict.Hints...)
	if o.Fault != nil {
		if !o.isAboutFault() {
			f.Details = append(f.Details, "Last error: "+o.Fault.Problem)
		}
		f.Details = append(f.Details, o.Fault.Hints...)
	}
	f.Details = append(f.Details, "Cluster: "+o.Cluster)
	return f
}

// isAboutFault reports whether the fault, rather than the last verdict, is the main reason.
func (o Outcome) isAboutFault() bool {
	return o.Fault != nil && (o.Ending == GaveUp || o.Fault.NotServed || o.Verdict.State == status.Unread)
}

func (o Outcome) headline() string {
	switch {
	case !o.isAboutFault():
		return fmt.Sprintf("%s %s%s.", o.Subject, o.Verdict.Reason, o.when())
	case o.Fault.NotServed:
		return fmt.Sprintf("%s was not found%s: %s.", o.Subject, o.when(), o.Fault.Problem)
	}
	return fmt.Sprintf("%s could not be read%s: %s.", o.Subject, o.when(), strings.TrimSuffix(o.Fault.Problem, "."))
}

func (o Outcome) when() string {
	switch {
	case o.Ending == Interrupted:
		return fmt.Sprintf(" after %s, when the wait was interrupted", o.Elapsed.Round(time.Second))
	case o.Ending == GaveUp && o.Fault != nil && o.Fault.RetryFor > 0:
		return fmt.Sprintf(" for %s", o.Fault.RetryFor)
	case o.Ending == TimedOut && o.Timeout > 0:
		return fmt.Sprintf(" after %s", o.Timeout)
	}
	return ""
}
