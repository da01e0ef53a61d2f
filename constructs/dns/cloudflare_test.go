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

func TestCloudflareAdoptsTheRecordOfAnID(t *testing.T) {
	for id, want := range map[string]string{" 4567 ": `"0123/4567"`, "": "Zone.RecordID: is required"} {
		stack := synthtest.NewStack()
		dns.NewRecord(stack, "www", &dns.RecordProps{Zone: dns.Cloudflare{Zone: "example.org", ZoneID: "0123", RecordID: id}, Target: dns.Values("192.0.2.1"), Adopt: true})
		if id == "" {
			labtest.Contains(t, synthtest.Problems(stack), want)
		} else {
			labtest.Contains(t, synthtest.JSON(stack).Get("[locals,import]").Raw, want, `"cloudflare_dns_record.www"`)
		}
	}
}
