package cluster

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/external/internal/schema"
	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/external/protocol"
)

// kindName is a kind as a query names it.
type kindName struct {
	word string
	// grouped tells the core group, whose name is "", from no group at all.
	grouped        bool
	group, version string
}

// parseKindName reads word, word.group or word.version.group, as kubectl does, beside an optional API version.
func parseKindName(kind, apiVersion string) (kindName, error) {
	var name kindName
	name.word, name.group, name.grouped = strings.Cut(kind, ".")
	name.group = strings.ToLower(name.group)
	if head, rest, _ := strings.Cut(name.group, "."); name.grouped && regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`).MatchString(head) {
		name.version, name.group = head, rest
	}
	if apiVersion == "" {
		return name, nil
	}
	group, version := schema.SplitAPIVersion(apiVersion)
	if name.grouped && name.group != group || name.version != "" && name.version != version {
		return name, &protocol.Error{Key: protocol.KeyAPIVersion, Problem: fmt.Sprintf("%s disagrees with kind %s", apiVersion, kind)}
	}
	return kindName{name.word, true, group, version}, nil
}

func (n kindName) place() string {
	return strings.Trim(n.group+"/"+n.version, "/")
}

// matches keeps the first, and so the preferred, version from each group.
func (n kindName) matches(kinds []schema.Kind) []schema.Kind {
	var found []schema.Kind
	for _, kind := range kinds {
		if kind.IsCalled(n.word) && (!n.grouped || kind.Group == n.group) && (n.version == "" || kind.Version == n.version) &&
			!slices.ContainsFunc(found, func(other schema.Kind) bool { return other.Group == kind.Group }) {
			found = append(found, kind)
		}
	}
	return found
}

// discover asks the server which kind the name means.
func (c *Client) discover(ctx context.Context, name kindName) (schema.Kind, error) {
	if name.version != "" {
		kinds, err := c.kindsAt(ctx, name.group, name.version)
		if err != nil {
			return schema.Kind{}, err
		}
		if found := name.matches(kinds); len(found) > 0 {
			return found[0], nil
		}
	}
	kinds, err := c.allKinds(ctx)
	if err != nil {
		return schema.Kind{}, err
	}
	found := name.matches(kinds)
	if i := slices.IndexFunc(found, func(k schema.Kind) bool { return schema.IsBuiltInGroup(k.Group) }); i >= 0 {
		return found[i], nil
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) > 1 {
		return schema.Kind{}, &Fault{
			Problem: fmt.Sprintf("the kind %s is in more than one group: %s", name.word, apiVersions(found)),
			Hints:   []string{"Set api_version to the one that you mean."},
		}
	}
	fault := missingKind(name, kinds)
	if !name.grouped && c.isStarting(ctx) {
		fault.Patience = Grace
	}
	return schema.Kind{}, fault
}

func missingKind(name kindName, kinds []schema.Kind) *Fault {
	fault := &Fault{Problem: "the cluster has no kind " + name.word}
	if name.grouped {
		fault.Problem += " in " + name.place()
	}
	if elsewhere := (kindName{word: name.word}).matches(kinds); len(elsewhere) > 0 {
		fault.Hints = append(fault.Hints, fmt.Sprintf("It serves %s as %s; set api_version to that.", elsewhere[0].Name, apiVersions(elsewhere)))
	} else if nearest := nearestKind(name.word, kinds); nearest != "" {
		fault.Hints = append(fault.Hints, fmt.Sprintf("Did you mean %s?", nearest))
	}
	switch {
	case !name.grouped:
		fault.Hints = append(fault.Hints, "If its CRD is yet to be installed, set api_version, and it will be waited for.")
	case !schema.IsBuiltInGroup(name.group):
		fault.Problem += ", so its CRD is not installed or does not serve that version"
		fault.Patience, fault.NotServed = Forever, true
	}
	return fault
}

func nearestKind(word string, kinds []schema.Kind) string {
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Name, kind.Plural)
	}
	return protocol.Nearest(word, names)
}

func apiVersions(kinds []schema.Kind) string {
	var versions []string
	for _, kind := range kinds {
		versions = append(versions, kind.APIVersion())
	}
	return status.ListOf(versions)
}
