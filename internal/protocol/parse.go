package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Parse checks a query. Its error joins one *Error for each problem.
func Parse(values map[string]string) (*Query, error) {
	p := &parser{}
	p.values = p.normalize(values)
	if len(p.problems) > 0 {
		// What a mistyped key would have set is missing, and saying so too would mislead.
		return nil, errors.Join(p.problems...)
	}
	q := p.query()
	switch {
	case p.values[KeyTeardown] != "":
		p.checkTeardown(q)
	case p.values[KeyRelease] != "":
		p.checkRelease(q)
	default:
		p.checkIdentity(q)
	}
	p.checkCombination(q)
	if len(p.problems) > 0 {
		return nil, errors.Join(p.problems...)
	}
	return q, nil
}

// query checks each value by itself.
func (p *parser) query() *Query {
	v := p.value
	isSet := func(key string) bool { return parsed(v(key), ParseBool) }
	q := &Query{
		Kind: v(KeyKind).kind(), APIVersion: v(KeyAPIVersion).apiVersion(), Name: v(KeyName).objectName(),
		Selector: v(KeySelector).selector(), FieldSelector: v(KeyFieldSelector).fieldSelector(), Namespace: v(KeyNamespace).namespace(),
		All: isSet(KeyAll) || p.values[KeyMinCount] != "", MinCount: v(KeyMinCount).count(), Absent: isSet(KeyAbsent), Teardown: isSet(KeyTeardown),
		Except: parsed(v(KeyExcept), ParseExceptions), Revision: v(KeyRevision).wholeNumber(), FirstDeployed: v(KeyFirstDeployed).wholeNumber(),
		RefuseRollback: isSet(KeyRefuseRollback), Addresses: v(KeyAddress).addresses(), MinAddresses: v(KeyMinAddresses).count(),
		AddressPath: v(KeyAddressPath).path(), Scope: oneOf(v(KeyScope), v(KeyScope).text, Scopes()), Fields: p.fields(),
		Conditions: v(KeyCondition).conditions(), FailConditions: v(KeyFailCondition).conditions(), Ready: isSet(KeyReady), CheckGeneration: isSet(KeyCheckGeneration),
		Settle: parsed(v(KeySettle), ParseDuration), Resolve: isSet(KeyResolve), Resolver: v(KeyResolver).resolver(),
		Probe: v(KeyProbe).probe(), ProbeHost: v(KeyProbeHost).probeHost(),
		Timeout: parsed(v(KeyTimeout), ParseDuration), MoveTimeout: parsed(v(KeyMoveTimeout), ParseDuration), Credentials: p.credentials(),
	}
	if q.All {
		q.MinCount = max(q.MinCount, 1)
	}
	return q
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

func (p *parser) isRefused(key string) bool {
	return slices.ContainsFunc(p.problems, func(err error) bool {
		problem, _ := errors.AsType[*Error](err)
		return problem.Key == key
	})
}

// checkCombination refuses keys that contradict each other or would be ignored.
func (p *parser) checkCombination(q *Query) {
	if q.Resolver != "" && !q.Resolve {
		p.refuse(KeyResolver, "needs resolve = true")
	}
	if q.ProbeHost != "" && q.Probe == "" {
		p.refuse(KeyProbeHost, "needs probe")
	}
	if slices.Contains(q.Addresses, AddressNone) && strings.Contains(q.Probe, ProbePlaceholder) {
		p.refuse(KeyProbe, "uses %s, but address is none", ProbePlaceholder)
	}
	if q.MinAddresses > 0 && slices.Contains(q.Addresses, AddressNone) {
		p.refuse(KeyMinAddresses, "needs an address, but address is none")
	}
	asksForContent := len(q.Addresses)+len(q.Fields)+len(q.Conditions)+len(q.FailConditions)+q.MinAddresses > 0 ||
		q.Ready || q.Resolve || q.AddressPath+q.Probe+p.values[KeyMinCount] != ""
	if q.Absent && asksForContent {
		p.refuse(KeyAbsent, "waits for there to be no object, so it cannot also wait for an address, a field, a condition, ready or a count")
	}
	for _, failure := range q.FailConditions {
		if slices.ContainsFunc(q.Conditions, func(c Condition) bool { return strings.EqualFold(c.String(), failure.String()) }) {
			p.refuse(KeyFailCondition, "%s is also in condition, so the wait could never hold", shorten(failure.String()))
		}
	}
}
