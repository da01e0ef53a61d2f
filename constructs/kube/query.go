package kube

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// query is the keys of one wait, and the prop or accessor that each came from.
type query struct {
	values, props map[string]string
}

func newQuery() query { return query{map[string]string{}, map[string]string{}} }

func (q query) clone() query { return query{maps.Clone(q.values), maps.Clone(q.props)} }

func (q query) set(prop, key, value string) {
	q.props[key] = prop
	if value != "" {
		q.values[key] = value
	}
}

func (q query) isForSeveral() bool {
	return q.values[protocol.KeyAll]+q.values[protocol.KeyMinCount] != ""
}

// queryOf records the props as keys.
func queryOf(owner constructs.Construct, props StatusProps) query {
	q, wait := newQuery(), props.Wait
	q.set("Kind", protocol.KeyKind, props.Kind)
	q.set("APIVersion", protocol.KeyAPIVersion, props.APIVersion)
	q.set("Namespace", protocol.KeyNamespace, props.Namespace)
	q.set("Name", protocol.KeyName, props.Name)
	q.set("Selector", protocol.KeySelector, props.Selector)
	q.set("FieldSelector", protocol.KeyFieldSelector, props.FieldSelector)
	q.set("Wait.Timeout", protocol.KeyTimeout, wait.timeout())
	q.set("Wait.All", protocol.KeyAll, when(wait.All, "true"))
	q.set("Wait.MinCount", protocol.KeyMinCount, when(wait.MinCount != 0, strconv.Itoa(wait.MinCount)))
	q.set("Wait.MinAddresses", protocol.KeyMinAddresses, when(wait.MinAddresses != 0, strconv.Itoa(wait.MinAddresses)))
	q.set("Wait.Address", protocol.KeyAddress, strings.TrimSpace(wait.Address))
	q.set("Wait.AddressPath", protocol.KeyAddressPath, wait.AddressPath)
	q.set("Wait.Scope", protocol.KeyScope, wait.Scope)
	q.set("Wait.Ready", protocol.KeyReady, when(wait.Ready, "true"))
	q.set("Wait.Conditions", protocol.KeyCondition, commaSeparated(wait.Conditions))
	q.set("Wait.FailConditions", protocol.KeyFailCondition, commaSeparated(wait.FailConditions))
	q.set("Wait.SkipGenerationCheck", protocol.KeyCheckGeneration, when(wait.SkipGenerationCheck, "false"))
	q.set("Wait.Settle", protocol.KeySettle, when(wait.Settle != 0, wait.Settle.String()))
	q.set("Wait.Resolve", protocol.KeyResolve, when(wait.Resolve, "true"))
	q.set("Wait.Resolver", protocol.KeyResolver, wait.Resolver)
	q.set("Wait.Probe", protocol.KeyProbe, wait.Probe)
	q.set("Wait.ProbeHost", protocol.KeyProbeHost, wait.ProbeHost)
	if wait.LookOnce && wait.Timeout != 0 {
		synth.Refuse(owner, "Wait.LookOnce", "set Timeout or LookOnce, not both")
	}
	if wait.MoveTimeout < 0 || wait.SkipMoveHold && wait.MoveTimeout != 0 {
		synth.Refuse(owner, "Wait.MoveTimeout", "must be above zero, and unset with SkipMoveHold")
	}
	if timeout := cmp.Or(wait.Timeout, protocol.DefaultTimeout); wait.Settle > max(timeout, 0) || wait.Settle > 0 && wait.LookOnce {
		synth.Refuse(owner, "Wait.Settle", "%s is longer than the timeout, so the wait could never hold", wait.Settle)
	}
	for i, field := range wait.Fields {
		prop, name := fmt.Sprintf("Wait.Fields[%d]", i), fieldName(owner, field.Path)
		synth.Report(owner, check.Required(prop+".Path", field.Path))
		if q.values[protocol.PrefixField+name] != "" {
			synth.Refuse(owner, prop+".Path", "%s is there twice", field.Path)
		}
		q.set(prop+".Path", protocol.PrefixField+name, strings.TrimSpace(field.Path))
		q.set(prop+".Match", protocol.PrefixMatch+name, field.Match)
		q.set(prop+".Fail", protocol.PrefixFail+name, field.Fail)
	}
	return q
}

func when(isSet bool, value string) string {
	if isSet {
		return value
	}
	return ""
}

func commaSeparated(items []string) string {
	if len(items) == 1 && strings.HasPrefix(items[0], "#") && tf.HasToken(items[0]) {
		return *cdktf.Fn_Join(new(","), &[]*string{&items[0]})
	}
	return strings.Join(items, ",")
}

var notInIdentifier = regexp.MustCompile(`[^A-Za-z0-9]+`)

// fieldName depends on the path alone, so the order of accessor calls changes no plan.
func fieldName(owner constructs.Construct, path string) string {
	// A token's own text holds a counter, but what it resolves to does not.
	path = tf.ResolveTokens(owner, strings.TrimSpace(path))
	readable := strings.Trim(notInIdentifier.ReplaceAllString(path, "_"), "_0123456789")
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("%.60s_%x", readable, sum[:4])
}

// check reports what the program would refuse in those keys, or else in all, except in values that only Terraform knows.
func (q query) check(owner constructs.Construct, keys ...string) {
	_, err := protocol.Parse(q.values)
	joined, _ := err.(interface{ Unwrap() []error })
	if joined == nil {
		return
	}
	for _, each := range joined.Unwrap() {
		problem, _ := errors.AsType[*protocol.Error](each)
		if problem != nil && !tf.HasToken(q.values[problem.Key]) && (len(keys) == 0 || slices.Contains(keys, problem.Key)) {
			synth.Refuse(owner, cmp.Or(q.props[problem.Key], "Wait"), "%s", problem.Problem)
		}
	}
}

// checkHasAddresses refuses to wait for the address of a kind that has none.
func (q query) checkHasAddresses(owner constructs.Construct, prop string) {
	ref, err := kinds.ParseRef(strings.TrimSpace(q.values[protocol.KeyKind]), strings.TrimSpace(q.values[protocol.KeyAPIVersion]))
	if kind, builtIn := ref.BuiltIn(); err == nil && builtIn && !kind.HasAddresses() && q.values[protocol.KeyAddressPath] == "" {
		synth.Refuse(owner, prop, "no %s has an address of its own; say where one is with Wait.AddressPath, or use Field()", kind.Name)
	}
}

// warnOfBareNumbers does not refuse them, since such a wait does work on an object that is ready at once.
func warnOfBareNumbers(owner constructs.Construct, wait Wait) {
	for i, duration := range []time.Duration{wait.Timeout, wait.Settle, wait.MoveTimeout} {
		if duration > 0 && duration < time.Millisecond {
			synth.Warn(owner, []string{"Wait.Timeout", "Wait.Settle", "Wait.MoveTimeout"}[i], "%d is a number of nanoseconds; for seconds, write %[1]d * time.Second", int64(duration))
		}
	}
}
