package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Parse checks a query. Its error joins one *Error for each problem.
// The program checks the full syntax of paths and selectors, which takes more than the standard library.
func Parse(values map[string]string) (*Query, error) {
	p := &parser{}
	p.values = p.tidy(values)
	if len(p.problems) > 0 {
		// What a mistyped key would have set is missing, and saying so too would mislead.
		return nil, errors.Join(p.problems...)
	}
	q := &Query{
		Addresses:       p.addresses(),
		AddressPath:     p.path(KeyAddressPath),
		Scope:           oneOf(p, KeyScope, cmp.Or(p.values[KeyScope], string(ScopeAuto)), Scopes()),
		Fields:          p.fields(),
		Conditions:      p.conditions(KeyCondition),
		FailConditions:  p.conditions(KeyFailCondition),
		CheckGeneration: p.boolean(KeyCheckGeneration, true),
		Settle:          p.duration(KeySettle, 0),
		Resolve:         p.boolean(KeyResolve, false),
		Resolver:        p.resolver(),
		Probe:           p.probe(),
		ProbeHost:       p.probeHost(),
		Timeout:         p.duration(KeyTimeout, DefaultTimeout),
		Credentials:     p.credentials(),
	}
	p.identity(q)
	p.agreement(q)
	if len(p.problems) > 0 {
		return nil, errors.Join(p.problems...)
	}
	return q, nil
}

// parser gathers every problem, so that one run reports them all.
type parser struct {
	values   map[string]string
	problems []error
}

func (p *parser) refuse(key, format string, args ...any) {
	const mostProblems = 20
	if len(p.problems) < mostProblems {
		p.problems = append(p.problems, &Error{key, fmt.Sprintf(format, args...)})
	}
}

// identity reads the keys that choose the object. They become parts of a URL, so their characters are limited.
func (p *parser) identity(q *Query) {
	q.Kind, q.Name, q.Selector = p.values[KeyKind], p.values[KeyName], p.values[KeySelector]
	q.APIVersion = strings.ToLower(p.values[KeyAPIVersion])
	q.Namespace = strings.ToLower(cmp.Or(p.values[KeyNamespace], "default"))

	if q.Kind == "" {
		p.refuse(KeyKind, "is required, such as Service or Ingress")
	} else if !isName(strings.ToLower(q.Kind), "-.") {
		p.refuse(KeyKind, "%q is not a kind, such as Service, svc or gateways.gateway.networking.k8s.io", shorten(q.Kind))
	}
	group, version, grouped := strings.Cut(q.APIVersion, "/")
	if !grouped {
		group, version = "core", group
	}
	if q.APIVersion != "" && (!isName(group, "-.") || !isName(version, "-") || !grouped && version[0] != 'v') {
		p.refuse(KeyAPIVersion, "%q is not v1 or group/version, such as networking.k8s.io/v1", shorten(q.APIVersion))
	}
	if !isName(q.Namespace, "-") || len(q.Namespace) > 63 {
		p.refuse(KeyNamespace, "%q is not a namespace: use up to 63 letters, digits and hyphens", shorten(q.Namespace))
	}
	switch {
	case q.Name == "" && q.Selector == "":
		p.refuse(KeyName, "name or selector is required")
	case q.Name != "" && q.Selector != "":
		p.refuse(KeyName, "give name or selector, not both")
	case q.Name == "." || q.Name == ".." || strings.ContainsAny(q.Name, "/%") || strings.ContainsFunc(q.Name, unicode.IsControl) || len(q.Name) > 1024:
		p.refuse(KeyName, "%q is not an object's name; the kind and the namespace have keys of their own", shorten(q.Name))
	case len(q.Selector) > MaxPathBytes:
		p.refuse(KeySelector, "is longer than the limit of 4 KiB")
	}
}

// isName accepts lower-case letters and digits, with the given punctuation between them.
func isName(text, punctuation string) bool {
	for i, r := range text {
		inner := i > 0 && i < len(text)-1 && strings.ContainsRune(punctuation, r)
		if !inner && (r < 'a' || r > 'z') && (r < '0' || r > '9') {
			return false
		}
	}
	return text != "" && len(text) <= 320
}

// agreement refuses keys that contradict each other or would be ignored.
func (p *parser) agreement(q *Query) {
	if q.Resolver != "" && !q.Resolve {
		p.refuse(KeyResolver, "needs resolve = true")
	}
	if q.ProbeHost != "" && q.Probe == "" {
		p.refuse(KeyProbeHost, "needs probe")
	}
	if slices.Contains(q.Addresses, AddressNone) && strings.Contains(q.Probe, ProbePlaceholder) {
		p.refuse(KeyProbe, "uses %s, but address is none", ProbePlaceholder)
	}
	for _, failure := range q.FailConditions {
		if slices.ContainsFunc(q.Conditions, func(c Condition) bool { return strings.EqualFold(c.String(), failure.String()) }) {
			p.refuse(KeyFailCondition, "%s is also in condition, so the wait could never hold", shorten(failure.String()))
		}
	}
}

func (p *parser) fields() []Field {
	var names []string
	for _, key := range slices.Sorted(maps.Keys(p.values)) {
		prefix, name, dotted := strings.Cut(key, ".")
		switch {
		case !dotted:
		case prefix+"." == PrefixField:
			names = append(names, name)
		case p.values[PrefixField+name] == "":
			p.refuse(shorten(key), "needs %s, the path that it applies to", shorten(PrefixField+name))
		}
	}
	if len(names) > MaxFields {
		p.refuse("", "it has %d fields; the limit is %d fields", len(names), MaxFields)
		return nil
	}
	var fields []Field
	for _, name := range names {
		fields = append(fields, Field{
			Name:  name,
			Path:  p.path(PrefixField + name),
			Match: p.expression(PrefixMatch + name),
			Fail:  p.expression(PrefixFail + name),
		})
	}
	return fields
}

func (p *parser) expression(key string) *regexp.Regexp {
	text := p.values[key]
	switch {
	case text == "":
		return nil
	case trim(text) == "*":
		text = ".*"
	case len(text) > MaxPathBytes:
		p.refuse(shorten(key), "is longer than the limit of 4 KiB")
		return nil
	}
	if problem := expressionProblem(text); problem != "" {
		p.refuse(shorten(key), "%s", problem)
		return nil
	}
	return regexp.MustCompile(text)
}
