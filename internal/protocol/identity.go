package protocol

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/phrase"
)

// The keys that choose the object become parts of a URL, so their characters are limited.

func (v value) kind() string {
	if v.parser.values[KeyRelease]+v.parser.values[KeyTeardown] != "" {
		return ""
	} else if v.text == "" {
		v.refuse("is required, such as Service or Ingress")
	} else if !isName(strings.ToLower(v.text), "-.") {
		v.refuse("%q is not a kind, such as Service, svc or gateways.gateway.networking.k8s.io", shorten(v.text))
	}
	return v.text
}

func (v value) apiVersion() string {
	apiVersion := strings.ToLower(v.text)
	group, version, grouped := strings.Cut(apiVersion, "/")
	if !grouped {
		group, version = "core", group
	}
	if apiVersion != "" && (!isName(group, "-.") || !isName(version, "-") || !grouped && version[0] != 'v') {
		v.refuse("%q is not v1 or group/version, such as networking.k8s.io/v1", shorten(apiVersion))
	}
	return apiVersion
}

// IsNamespace reports whether a namespace could have that name.
func IsNamespace(name string) bool { return isName(name, "-") && len(name) <= 63 }

func (v value) namespace() string {
	names := []string{cmp.Or(v.text, "default")}
	if v.parser.values[KeyTeardown] != "" {
		names = strings.Split(cmp.Or(v.text, AllNamespaces), ",")
	}
	for i, name := range names {
		if names[i] = strings.ToLower(strings.TrimSpace(name)); !IsNamespace(names[i]) && (names[i] != AllNamespaces || len(names) > 1) {
			v.refuse("%q is not a namespace: use up to 63 letters, digits and hyphens", shorten(names[i]))
		}
	}
	return strings.Join(names, ",")
}

func (v value) objectName() string {
	name := v.text
	if name == "." || name == ".." || strings.ContainsAny(name, "/%") || strings.ContainsFunc(name, unicode.IsControl) || len(name) > 1024 {
		v.refuse("%q is not an object's name; the kind and the namespace have keys of their own", shorten(name))
	}
	return name
}

func (v value) selector() string {
	if v.isTooLong() {
		return ""
	}
	requirements, err := labels.ParseToRequirements(v.text)
	if err != nil {
		v.refuse("%q is not a label selector, such as app=web,tier!=db", phrase.OneLine(v.text))
	}
	for _, each := range requirements {
		// As a label it would match nothing, which a wait for absence takes for success.
		if section, _, isPath := strings.Cut(strings.ToLower(each.Key()), "."); isPath && !strings.Contains(each.Key(), "/") && slices.Contains([]string{"metadata", "spec", "status", "involvedobject"}, section) {
			v.refuse("chooses by labels, and %s is a field; use %s", each.Key(), KeyFieldSelector)
		}
	}
	return v.text
}

// fieldSelector drops the spaces around each name and value, which the server would take for a part of them.
func (v value) fieldSelector() string {
	if v.isTooLong() {
		return ""
	}
	selector, err := fields.ParseAndTransformSelector(v.text, func(field, value string) (string, string, error) {
		return strings.TrimSpace(field), strings.TrimSpace(value), nil
	})
	if err != nil || v.text != "" && selector.Empty() {
		v.refuse("%q is not a field selector, such as spec.type=LoadBalancer", phrase.OneLine(v.text))
		return v.text
	}
	return selector.String()
}

// HasSelector reports whether the objects are chosen by their labels or their fields.
func (q *Query) HasSelector() bool { return q.Selector+q.FieldSelector != "" }

// checkIdentity makes sure that those keys together can choose an object.
func (p *parser) checkIdentity(q *Query) {
	for _, key := range ReleaseKeys {
		if p.values[key] != "" {
			p.refuse(key, "needs release")
		}
	}
	switch {
	case q.Name != "" && q.All:
		p.refuse(KeyName, "is for one object, and all or min_count for several; use a selector, or neither")
	case q.Name != "" && q.Namespace == AllNamespaces:
		p.refuse(KeyNamespace, "* needs a selector or all, in place of a name")
	case q.Name == "" && !q.HasSelector() && !q.All:
		p.refuse(KeyName, "name or selector is required")
	case q.Name != "" && q.HasSelector():
		p.refuse(KeyName, "give name or selector, not both")
	}
	if p.isRefused(KeyKind) || p.isRefused(KeyAPIVersion) {
		return
	}
	ref, err := kinds.ParseRef(q.Kind, q.APIVersion)
	if err != nil {
		p.refuse(KeyAPIVersion, "%v", err)
	} else if kind, builtIn := ref.BuiltIn(); builtIn && !p.isRefused(KeyName) {
		if q.Name, err = kind.ObjectName(q.Name); err != nil {
			p.refuse(KeyName, "%v", err)
		}
	}
}

// ReleaseKeys are those that go only with KeyRelease.
var ReleaseKeys = []string{KeyExcept, KeyRevision, KeyFirstDeployed, KeyRefuseRollback}

// checkRelease makes the query one for the readiness of a release's objects, or for their absence.
func (p *parser) checkRelease(q *Query) {
	q.Name = strings.ToLower(p.values[KeyRelease])
	if !isName(q.Name, "-.") || len(q.Name) > LongestReleaseName {
		p.refuse(KeyRelease, "%q is not a release's name: use up to %d letters, digits, hyphens and dots", shorten(q.Name), LongestReleaseName)
	}
	if q.Namespace == AllNamespaces {
		p.refuse(KeyNamespace, "must be the one in which the release was installed")
	}
	fitting := slices.Concat(ReleaseKeys, []string{KeyRelease, KeyAbsent, KeyMoveTimeout, KeyCheckGeneration})
	if q.Ready {
		fitting = append(fitting, KeyReady)
	}
	p.refuseAllBut(fitting, "does not go with release, which waits until all of a release's objects are ready, or are gone")
	q.Ready = !q.Absent
}

// checkTeardown makes the query one for the absence of load balancers.
func (p *parser) checkTeardown(q *Query) {
	if !q.Teardown && !p.isRefused(KeyTeardown) {
		p.refuse(KeyTeardown, "must be true, or left out")
	}
	p.refuseAllBut([]string{KeyTeardown, KeyExcept}, "does not go with teardown, which waits until no load balancer is left")
	q.Absent = true
}

// refuseAllBut also lets pass the keys that fit any wait.
func (p *parser) refuseAllBut(fitting []string, problem string) {
	fitting = slices.Concat(fitting, CredentialKeys(), []string{KeyNamespace, KeyTimeout, KeySettle})
	for _, key := range slices.Sorted(maps.Keys(p.values)) {
		if !slices.Contains(fitting, key) {
			p.refuse(shorten(key), "%s", problem)
		}
	}
}

// isName accepts lower-case letters and digits, with the given punctuation between them.
func isName(text, punctuation string) bool {
	return text != "" && len(text) <= 320 && strings.Trim(text, punctuation) == text && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789"+punctuation) == ""
}
