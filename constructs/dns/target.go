package dns

import (
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Target is what a record points at. Each construct of package kube is one.
// Record calls only the method that its type needs, since calling it makes the target wait for that value.
type Target interface {
	Ipv4s() *[]*string
	Ipv6s() *[]*string
	Hostname() *string
}

// eitherTarget can wait for whichever of the two its cloud gives.
type eitherTarget interface {
	Ipv4sOrHostname() (*[]*string, *string)
}

// awsTarget can wait for a host name that is an AWS load balancer's.
type awsTarget interface {
	AwsLbName() *string
}

// countingTarget can tell that its Hostname is only the first of several.
type countingTarget interface {
	HostnameCount() *float64
}

// Targets joins the addresses of several targets in one A or AAAA record, or several Values in one TXT record.
// The record does not change until every one of them has a value.
func Targets(targets ...Target) Target {
	all := slices.Concat(lists.Map(targets, partsOf)...)
	if len(all) == 1 {
		return all[0]
	}
	return joined(all)
}

type joined []Target

func (j joined) Ipv4s() *[]*string { return j.all(Target.Ipv4s) }
func (j joined) Ipv6s() *[]*string { return j.all(Target.Ipv6s) }

// Hostname is empty, which no record takes, because choosing one would drop the others.
func (j joined) Hostname() *string { return new("") }

func (j joined) all(get func(Target) *[]*string) *[]*string {
	return cdktf.Token_AsList(cdktf.Fn_Flatten(append([]any{}, lists.Map(j, func(target Target) any { return get(target) })...)), nil)
}

// partsOf keeps an empty list as a part, for usable to refuse.
func partsOf(target Target) []Target {
	if parts, _ := target.(joined); len(parts) > 0 {
		return parts
	}
	return []Target{target}
}

// Values is a target of literals, or of tokens such as *web.Annotation("example.com/proof"). The record's Type says
// what they must be: IPs of its family, one host name, or text.
func Values(values ...string) Target {
	return Targets(lists.Map(values, func(each string) Target { return value(each) })...)
}

// value cannot tell what it is before the apply, so it gives itself for everything, and Record checks it.
type value string

func (v value) Ipv4s() *[]*string { return &[]*string{new(string(v))} }
func (v value) Ipv6s() *[]*string { return v.Ipv4s() }
func (v value) Hostname() *string { return new(strings.TrimSpace(string(v))) }

// usable returns a stand-in for a target that cannot be used, so that the other props are checked too.
func usable(scope constructs.Construct, target Target) Target {
	for _, part := range partsOf(target) {
		if _, isEmpty := part.(joined); isEmpty || check.IsNil(part) {
			synth.Refuse(scope, "Target", "is required, and no part of it may be nil, or Targets or Values with no argument")
			return value("")
		}
	}
	return target
}
