package cluster

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/spelling"
)

// discover asks the server which kind the name means.
func (c *Client) discover(ctx context.Context, ref kinds.Ref) (kinds.Kind, error) {
	if ref.Version != "" {
		served, err := c.kindsAt(ctx, ref.Group, ref.Version)
		// Only the list of all groups tells an add-on's API that is down from a server that is.
		if err != nil && !hasCode(err, http.StatusServiceUnavailable) {
			return kinds.Kind{}, err
		}
		if found := ref.Matches(served); len(found) > 0 {
			return found[0], nil
		}
	}
	served, down, err := c.allKinds(ctx)
	if err != nil {
		return kinds.Kind{}, err
	}
	found := ref.Matches(served)
	if i := slices.IndexFunc(found, func(k kinds.Kind) bool { return kinds.IsBuiltInGroup(k.Group) }); i >= 0 {
		return found[i], nil
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) > 1 {
		return kinds.Kind{}, &Fault{
			Problem: fmt.Sprintf("the kind %s is in more than one group: %s", ref.Word, apiVersions(found)),
			Hints:   []string{"Set api_version to the one that you mean."},
		}
	}
	if i := slices.IndexFunc(down, ref.MayBeIn); i >= 0 && ref.Grouped {
		return kinds.Kind{}, &Fault{Problem: "the API " + down[i] + " is registered, but its server is down", Hints: []string{apiServiceHint(down[i])}, RetryFor: UntilTimeout}
	}
	fault := missingKind(ref, served)
	if len(down) > 0 && !ref.Grouped {
		fault.Problem = fmt.Sprintf("no API that is up has a kind %s, and these are down: %s", ref.Word, phrase.ListOf(down))
		fault.Hints = append(fault.Hints, apiServiceHint(down[0]))
	}
	if fault.NotServed {
		return c.confirmNotServed(ctx, ref, fault)
	}
	if !ref.Grouped && c.mayBeLoading(ctx) {
		fault.RetryFor = GracePeriod
	}
	return kinds.Kind{}, fault
}

// confirmNotServed believes that a CRD is missing only from a server that was ready before it said so.
func (c *Client) confirmNotServed(ctx context.Context, ref kinds.Ref, notServed *Fault) (kinds.Kind, error) {
	if c.mayBeLoading(ctx) {
		return kinds.Kind{}, &Fault{Problem: "the server is not ready, and may have yet to load the kind " + ref.Word, RetryFor: UntilTimeout}
	}
	served, err := c.kindsOf(ctx, ref.Group)
	if err != nil && !hasCode(err, http.StatusServiceUnavailable) {
		return kinds.Kind{}, err
	}
	if found := ref.Matches(served); len(found) > 0 {
		return found[0], nil
	}
	return kinds.Kind{}, notServed
}

func apiServiceHint(apiVersion string) string {
	group, version := kinds.SplitAPIVersion(apiVersion)
	return fmt.Sprintf("See why with: kubectl describe apiservice %s.%s", version, group)
}

func missingKind(ref kinds.Ref, served []kinds.Kind) *Fault {
	fault := &Fault{Problem: "the cluster has no kind " + ref.Word}
	if ref.Grouped {
		fault.Problem += " in " + ref.APIVersion()
	}
	if elsewhere := (kinds.Ref{Word: ref.Word}).Matches(served); len(elsewhere) > 0 {
		fault.Hints = append(fault.Hints, fmt.Sprintf("It serves %s as %s; set api_version to that.", elsewhere[0].Name, apiVersions(elsewhere)))
	} else if nearest := nearestKind(ref.Word, served); nearest != "" {
		fault.Hints = append(fault.Hints, fmt.Sprintf("Did you mean %s?", nearest))
	}
	switch {
	case !ref.Grouped:
		fault.Hints = append(fault.Hints, "If its CRD is yet to be installed, set api_version, and it will be waited for.")
	case !kinds.IsBuiltInGroup(ref.Group):
		fault.Problem += ", so its CRD is not installed or does not serve that version"
		fault.RetryFor, fault.NotServed = UntilTimeout, true
		fault.hasNoSuchKind = len((kinds.Ref{Word: ref.Word, Grouped: true, Group: ref.Group}).Matches(served)) == 0
	}
	return fault
}

func nearestKind(word string, served []kinds.Kind) string {
	var names []string
	for _, kind := range served {
		names = append(names, kind.Name, kind.Plural)
	}
	return spelling.Nearest(word, names)
}

func apiVersions(served []kinds.Kind) string {
	return phrase.ListOf(lists.Map(served, kinds.Kind.APIVersion))
}

// rediscoveryInterval is how often a wait for a CRD reads every group again, for one that only starts with the name.
const rediscoveryInterval = 30 * time.Second

// discoverKind finds the target's kind. While that is not served, it asks only for its group, since the whole reply grows
// with the number of CRDs.
func (t *Target) discoverKind(ctx context.Context) (kinds.Kind, error) {
	if t.late != nil && time.Since(t.lateSince) < rediscoveryInterval {
		if group, err := t.kindsOf(ctx, t.ref.Group); err == nil && len(t.ref.Matches(group)) == 0 {
			return kinds.Kind{}, new(*t.late)
		}
	}
	kind, err := t.discover(ctx, t.ref)
	if t.late = nil; err != nil && AsFault(err).NotServed {
		t.late, t.lateSince = new(*AsFault(err)), time.Now()
	}
	return kind, err
}
