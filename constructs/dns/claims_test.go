package dns_test

import (
	"fmt"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/synthtest"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const (
	sameRecord  = "record of one name in one zone"
	besideCNAME = "a CNAME cannot share its name"
)

// pair is a stack with one target, for records whose clashes are in question.
type pair struct {
	stack  cdktf.TerraformStack
	target dns.Target
	added  int
}

func newPair() *pair {
	stack := synthtest.NewStack()
	return &pair{stack: stack, target: newTarget(stack)}
}

func (p *pair) add(zone dns.Zone, name string, recordType dns.Type) cdktf.TerraformResource {
	p.added++
	return dns.NewRecord(p.stack, fmt.Sprint("r", p.added), &dns.RecordProps{Zone: zone, Name: name, Type: recordType, Target: p.target}).Resource()
}

func (p *pair) variable(name string) string {
	return *cdktf.NewTerraformVariable(p.stack, &name, &cdktf.TerraformVariableConfig{}).StringValue()
}

// expect checks that the last record clashes with the first for that reason, or for "" that the synth passes.
func (p *pair) expect(t *testing.T, what any, problem string) {
	t.Helper()
	if problems := synthtest.Problems(p.stack); problem == "" {
		labtest.Equal(t, fmt.Sprint(what), problems, "")
	} else {
		labtest.Contains(t, fmt.Sprintln(what, problems), fmt.Sprintf("test/r%d: clashes with test/r1: ", p.added), problem)
	}
}

func TestRecordsOfOneNameClashOnEveryProvider(t *testing.T) {
	for i := range zones("") {
		for types, problem := range map[[2]dns.Type]string{{"", dns.A}: sameRecord, {dns.AAAA, dns.CNAME}: besideCNAME, {"", dns.AAAA}: ""} {
			p := newPair()
			p.add(zones("example.com")[i], "www", types[0])
			p.add(zones("Example.com.")[i], "WWW.example.com", types[1])
			p.expect(t, []any{i, types}, problem)

			p = newPair()
			zone := zones(p.variable("zone"))[i]
			p.add(zone, "www", types[0])
			p.add(zone, "api", types[0])
			p.add(zone, "www", types[1])
			p.expect(t, []any{"a token for the zone", i, types}, problem)
		}
	}
}

func TestWhatTellsRecordsApart(t *testing.T) {
	zone := dns.Route53{Zone: "example.com", ZoneID: "Z1"}
	cloudflare := dns.Cloudflare{Zone: "example.com", ZoneID: "1"}
	routings := func(first, second dns.Routing) func(*pair) {
		return func(p *pair) { p.add(routed(first), "www", ""); p.add(routed(second), "www", "") }
	}
	textBesideCNAME := func(zone dns.Zone, name string) func(*pair) {
		return func(p *pair) { p.add(zone, name, dns.CNAME); p.target = dns.Values("text"); p.add(zone, name, dns.TXT) }
	}
	override := func(attribute string, first, second any) func(*pair) {
		return func(p *pair) {
			p.add(zone, "www", dns.A).AddOverride(&attribute, first)
			p.add(zone, "www", dns.A).AddOverride(&attribute, second)
		}
	}
	for what, c := range map[string]struct {
		build   func(*pair)
		problem string
	}{
		"an alias is an A record":     {func(p *pair) { p.add(zone, "www", dns.A); p.add(zone, "www", dns.Alias) }, sameRecord},
		"the default may be a CNAME":  {func(p *pair) { p.add(zone, "www", dns.CNAME); p.add(zone, "www", "") }, sameRecord},
		"one set_identifier":          {override("set_identifier", "a", "a"), sameRecord},
		"two set_identifiers":         {override("set_identifier", "a", "b"), ""},
		"an override of the name":     {override("name", "a.example.com", "b.example.com"), ""},
		"an override of the type":     {override("type", "A", "MX"), ""},
		"a count that may remove one": {override("count", "${var.a}", "${1 - var.a}"), ""},
		"two weights":                 {routings(dns.Weighted{ID: "a"}, &dns.Weighted{ID: "b"}), ""},
		"one ID":                      {routings(dns.Weighted{ID: "a"}, dns.Weighted{ID: "a"}), sameRecord},
		"weighted and simple":         {routings(dns.Weighted{ID: "a"}, nil), "must all be Weighted, or all Failover"},
		"two secondaries":             {routings(dns.Failover{ID: "a"}, dns.Failover{ID: "b"}), "both are the secondary record"},
		"a failover pair":             {routings(dns.Failover{ID: "a"}, dns.Failover{ID: "b", Primary: true}), ""},
		"text beside a CNAME":         {textBesideCNAME(zone, "www"), besideCNAME},
		"Cloudflare's apex":           {textBesideCNAME(cloudflare, "@"), ""},
		"one Cloudflare value":        {func(p *pair) { p.add(cloudflare, "www", ""); p.add(cloudflare, "www", "") }, sameRecord},
		"two Cloudflare values": {func(p *pair) {
			p.add(cloudflare, "www", "")
			p.target = newTarget(constructs.NewConstruct(p.stack, new("west")))
			p.add(cloudflare, "www", "")
		}, ""},
		"two hosted zones": {func(p *pair) {
			p.add(dns.Route53{Zone: "example.com", ZoneID: p.variable("public")}, "www", "")
			p.add(dns.Route53{Zone: "example.com", ZoneID: p.variable("private")}, "www", "")
		}, ""},
		"two clouds": {func(p *pair) {
			for _, zone := range zones("example.com") {
				p.add(zone, "www", "")
			}
		}, ""},
		"two providers": {func(p *pair) {
			p.add(dns.RFC2136{Zone: "example.com"}, "www", "")
			p.add(dns.RFC2136{Zone: "example.com", Provider: block.NewAliasedProvider(p.stack, "inside", "dns", nil)}, "www", "")
		}, ""},
	} {
		p := newPair()
		c.build(p)
		p.expect(t, what, c.problem)
	}
}

func TestIdsThatGiveOneAddressClash(t *testing.T) {
	p := newPair()
	for _, name := range []string{"example.com", "*.example.com"} {
		dns.NewRecord(p.stack, name, &dns.RecordProps{Zone: dns.RFC2136{Zone: "example.com"}, Name: name, Target: p.target})
	}
	labtest.Contains(t, synthtest.Problems(p.stack), "test/*.example.com: clashes with test/example.com: both are dns_a_record_set.examplecom")
}
