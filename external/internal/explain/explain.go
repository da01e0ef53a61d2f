// Package explain turns how a wait stands into words. It does no I/O and reads no clock.
package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubestatus/kubestatus/external/internal/cluster"
	"github.com/kubestatus/kubestatus/external/internal/readiness"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Subject names what is waited for, as the subject of a sentence.
func Subject(query *protocol.Query, kind kinds.Kind, verdict status.Verdict) string {
	name, namespace := query.Name, query.Namespace
	if verdict.Object != nil && !query.All {
		name, namespace = verdict.Object.Name, cmp.Or(verdict.Object.Namespace, namespace)
	}
	switch {
	case query.Teardown && namespace == protocol.AllNamespaces:
		return "The teardown of the cluster"
	case query.Teardown:
		return "The teardown of namespace " + namespace
	case name != "" && kind.Namespaced:
		return fmt.Sprintf("%s %s/%s", kind.Name, namespace, name)
	case name != "":
		return kind.Name + " " + name
	}
	subject := "The " + kind.Name
	if query.All {
		subject = "The set of " + cmp.Or(kind.Plural, kind.Name)
	}
	if kind.Namespaced {
		subject += " in " + strings.Replace(namespace, protocol.AllNamespaces, "any namespace", 1)
	}
	if query.Selector != "" {
		subject += " with labels " + query.Selector
	}
	if query.FieldSelector != "" {
		subject += " where " + query.FieldSelector
	}
	return subject
}

// Pending is the line of progress for objects that do not yet have what is asked.
func Pending(subject string, verdict status.Verdict) string {
	if len(verdict.HeldUpBy) > 0 {
		first := verdict.HeldUpBy[0]
		return fmt.Sprintf("%s: %s. %s %s", subject, verdict.Seen[0], first.Object.Label(), first.Reason)
	}
	line := subject + " " + verdict.Reason
	if len(verdict.Seen) > 0 {
		line += " (" + strings.Join(verdict.Seen, ", ") + ")"
	}
	return line
}

// About starts a line with the object's name if it is one of a release.
func About(verdict status.Verdict, line string) string {
	if verdict.Object == nil || verdict.Object.Member == nil {
		return line
	}
	return verdict.Object.Label() + ": " + line
}

// Unverified is the line of progress for objects that have it, but have not passed resolve, probe or settle.
func Unverified(subject string, verdict status.Verdict) string {
	return strings.Join(append([]string{subject + " " + verdict.Reason}, verdict.Hints...), ". ")
}

// Unreadable is the line of progress during a fault.
func Unreadable(subject string, fault *cluster.Fault) string {
	return subject + " cannot be read yet: " + fault.Problem
}

// Pods has a sentence for the first few pods that are stuck. If none is, withStarting gives those that are just not ready.
func Pods(pods []status.Object, withStarting bool) []string {
	const most = 3
	var stuck, starting []string
	for _, pod := range pods {
		switch trouble, isStuck := readiness.PodTrouble(pod.JSON); {
		case trouble == "" || pod.Terminating:
		case isStuck:
			stuck = append(stuck, "Pod "+pod.Name+" "+trouble)
		case withStarting:
			starting = append(starting, "Pod "+pod.Name+" "+trouble)
		}
	}
	if len(stuck) == 0 {
		stuck = starting
	}
	return stuck[:min(len(stuck), most)]
}
