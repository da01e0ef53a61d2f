package e2e

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/firewall"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// recorder is a firewall and a zone whose resource only stores what it is given.
type recorder struct{ limits firewall.Limits }

func newData(scope constructs.Construct, id string, input any) cdktf.TerraformResource {
	resource := cdktf.NewTerraformResource(scope, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: new("terraform_data")})
	resource.AddOverride(new("input"), input)
	return resource
}

func (r recorder) Limits() firewall.Limits { return r.limits }
func (recorder) Domain() string            { return "Example.com." }

func (recorder) NewRule(scope constructs.Construct, rule firewall.Rule) (cdktf.TerraformResource, error) {
	return newData(scope, "Default", cdktf.Fn_Join(new(" "), rule.CIDRs)), nil
}

func (recorder) NewRecordSet(scope constructs.Construct, set dns.RecordSet) (cdktf.TerraformResource, error) {
	return newData(scope, "Default", set.Name+" "+set.FQDN+" "+*cdktf.Fn_Join(new(" "), set.Values)), nil
}

// lateJSON returns a value that is unknown until the apply, as a controller's is.
func lateJSON(scope constructs.Construct, id string, value any) any {
	text, _ := json.Marshal(value)
	return cdktf.Fn_Jsondecode(newData(scope, id+"-late", string(text)).GetStringAttribute(new("output")))
}

type guardCase struct {
	build func(stack cdktf.TerraformStack, id string)
	// Either sent or refusal is set.
	sent    []string
	refusal string
}

// runGuards applies all the cases at once, and checks that only the good ones reached their resources.
func runGuards(t *testing.T, cases []guardCase) {
	t.Parallel()
	p := labtest.NewProject(t)
	synth(t, p, func(stack cdktf.TerraformStack, _ *kube.Cluster) {
		for i, c := range cases {
			c.build(stack, fmt.Sprintf("case%02d", i))
		}
	})
	p.Init()
	printed := p.Fails("apply", "-auto-approve")
	for i, c := range cases {
		id := fmt.Sprintf("case%02d", i)
		var sent []string
		for _, resource := range p.State().Get(`resources.#(name%"` + id + `*")#`).Array() {
			if input := resource.Get("instances.0.attributes.input.value"); input.Exists() && resource.Get("name").Str != id+"-late" {
				sent = append(sent, input.Str)
			}
		}
		labtest.Equal(t, id, sent, c.sent)
		if c.refusal != "" {
			labtest.Contains(t, printed, "test/"+id+": "+c.refusal)
		}
	}
}

func TestFirewallFailsClosed(t *testing.T) {
	allow := func(family firewall.Family, oneSource bool, addresses ...string) func(cdktf.TerraformStack, string) {
		return func(stack cdktf.TerraformStack, id string) {
			from := firewall.List(cdktf.Token_AsList(lateJSON(stack, id, append([]string{}, addresses...)), nil))
			firewall.NewAllow(stack, id, &firewall.AllowProps{On: recorder{firewall.Limits{OneSource: oneSource}}, From: from, Family: family})
		}
	}
	cases := []guardCase{
		{build: allow("", false, " 192.0.2.1 ", "198.51.100.0/24", "192.0.2.1/32"), sent: []string{"192.0.2.1/32 198.51.100.0/24"}},
		{build: allow(firewall.DualStack, true, "2001:DB8:0::1", "192.0.2.1"), sent: []string{"192.0.2.1/32", "2001:db8::1/128"}},
		{build: allow("", false), refusal: "From has no IPv4 address"},
		{build: allow("", true, "192.0.2.1", "192.0.2.2"), refusal: "this firewall holds one IPv4 address"},
		{build: allow("", false, "192.0.2.1", "2001:db8::1"), refusal: "a source is not IPv4 and would be dropped"},
		{build: allow(firewall.DualStack, false, "2001:db8::1"), refusal: "From has no IPv4 address"},
		{build: allow(firewall.IPv6, false, "::/0"), refusal: "a source is not an IP"},
		{build: allow(firewall.IPv6, false, "::ffff:0.0.0.0"), refusal: "a source is not an IP"},
	}
	for _, bad := range []string{"0.0.0.0", "0.0.0.0/0", "00.0.0.0", "0.0.0.0/1", "192.0.2.1/0", "192.0.2.1/24", "", "*", "pending", "lb.example.com"} {
		cases = append(cases, guardCase{build: allow("", false, "192.0.2.1", bad), refusal: "a source is not an IP"})
	}
	runGuards(t, cases)
}

func TestRecordIsGuardedWhenItsValuesComeLate(t *testing.T) {
	record := func(name string, recordType dns.Type, hostname string, ipv4s ...string) func(cdktf.TerraformStack, string) {
		return func(stack cdktf.TerraformStack, id string) {
			values := lateJSON(stack, id, map[string]any{"name": name, "hostname": hostname, "ipv4s": append([]string{}, ipv4s...)})
			member := func(key string) any { return cdktf.Fn_LookupNested(values, &[]any{key}) }
			target := fixedTarget{*cdktf.Token_AsList(member("ipv4s"), nil), *cdktf.Token_AsString(member("hostname"), nil)}
			dns.NewRecord(stack, id, &dns.RecordProps{Zone: recorder{}, Name: *cdktf.Token_AsString(member("name"), nil), Type: recordType, Target: target})
		}
	}
	runGuards(t, []guardCase{
		{build: record(" WWW ", dns.A, "", firstIP), sent: []string{"www www.example.com " + firstIP}},
		{build: record("www.example.com", dns.A, "", firstIP), sent: []string{"www www.example.com " + firstIP}},
		{build: record("*.apps.example.com.", dns.A, "", firstIP), sent: []string{"*.apps *.apps.example.com " + firstIP}},
		{build: record("notexample.com", dns.A, "", firstIP), sent: []string{"notexample.com notexample.com.example.com " + firstIP}},
		{build: record("@", dns.A, "", firstIP), sent: []string{"@ example.com " + firstIP}},
		{build: record("example.com", dns.A, "", firstIP), sent: []string{"@ example.com " + firstIP}},
		{build: record("www", dns.CNAME, "lb.example.net"), sent: []string{"www www.example.com lb.example.net."}},
		{build: record("www", dns.A, ""), refusal: "the target has no value"},
		{build: record("www", dns.CNAME, ""), refusal: "the target has no value"},
		{build: record("www", dns.CNAME, "WWW.example.com"), refusal: "the target's host name is this record's own name"},
		{build: record("@", dns.CNAME, "lb.example.net"), refusal: "the target has only a host name, and a CNAME cannot be at the apex"},
		{build: record("www.example.net.", dns.A, "", firstIP), refusal: "Name is not a DNS name in the zone"},
		{build: record("a b", dns.A, "", firstIP), refusal: "Name is not a DNS name in the zone"},
	})
}
