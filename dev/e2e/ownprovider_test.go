package e2e

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/firewall"
	"github.com/kubestatus/kubestatus/constructs/kube"
	ownprovider "github.com/kubestatus/kubestatus/examples/own-provider"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestOwnProviderIsPinnedAndKeepsNamesAsText(t *testing.T) {
	t.Parallel()
	written := gjson.Parse(synthesized(t, func(stack cdktf.TerraformStack, _ *kube.Cluster) {
		dns.NewRecord(stack, "www", &dns.RecordProps{Zone: ownprovider.PrivateZone{Zone: "example.net", ResourceGroup: "lab"}, Target: dns.Values(firstIP)})
		firewall.NewAllow(stack, "cache", &firewall.AllowProps{
			On: ownprovider.Redis{Cache: "cache", ResourceGroup: "lab", Name: "${web}"}, From: firewall.Addresses(firstIP, secondIP), Count: 2,
		})
	}))
	labtest.Equal(t, "version", written.Get("terraform.required_providers.azurerm.version").Str, ">= 3.0.0, < 5.0.0")
	names := written.Get("resource.azurerm_redis_firewall_rule.@values.#.name")
	labtest.Equal(t, "names", labtest.Strings(names), []string{`${"$"}{web}_2`, `${"$"}{web}`})
}
