package dns_test

import (
	"testing"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/internal/synthtest"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestCloudflareProxiesAllButText(t *testing.T) {
	stack := synthtest.NewStack()
	zone := dns.Cloudflare{Zone: "Example.org.", ZoneID: "0123", Proxied: true}
	dns.NewRecord(stack, "apex", &dns.RecordProps{Zone: zone, Target: newTarget(stack)})
	dns.NewRecord(stack, "text", &dns.RecordProps{Zone: zone, Name: "_proof", Type: dns.TXT, Target: dns.Values("Text.")})
	output := synthtest.JSON(stack)
	records := output.Get("resource.cloudflare_dns_record|@ugly")
	labtest.Equal(t, "apex", records.Get("apex.[name,proxied,ttl,lifecycle.ignore_changes]").Raw, `["example.org",true,1,["type"]]`)
	labtest.Equal(t, "text", records.Get("text.[name,proxied,ttl,type]").Raw, `["_proof.example.org",false,60,"TXT"]`)
	labtest.Contains(t, records.Get("text.content").Str, "local.text_given_")
	labtest.Lacks(t, records.Get("text.content").Str, "lower")
	labtest.Equal(t, "source", output.Get("terraform.required_providers.cloudflare.source").Str, "cloudflare/cloudflare")
}
