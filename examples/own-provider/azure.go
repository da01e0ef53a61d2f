// Package ownprovider adds a DNS provider and a firewall, with nothing but what dns and firewall export.
package ownprovider

import (
	"errors"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/firewall"
)

// PrivateZone is a zone of Azure Private DNS.
type PrivateZone struct{ Zone, ResourceGroup string }

// Domain implements dns.Zone.
func (z PrivateZone) Domain() string { return z.Zone }

// NewRecordSet implements dns.Zone.
func (z PrivateZone) NewRecordSet(scope constructs.Construct, set dns.RecordSet) (cdktf.TerraformResource, error) {
	if set.Type != dns.A {
		return nil, errors.New("Type: this zone takes only A records")
	}
	return newResource(scope, "azurerm_private_dns_a_record", set.DependsOn, map[string]any{
		"resource_group_name": z.ResourceGroup, "zone_name": set.Domain, "name": set.Name, "ttl": set.TTL, "records": set.Values,
	}), nil
}

// Redis is the firewall of an Azure Cache for Redis.
type Redis struct{ Cache, ResourceGroup, Name string }

// Limits implements firewall.Firewall.
func (Redis) Limits() firewall.Limits { return firewall.Limits{OneSource: true, IPv4Only: true} }

// NewRule implements firewall.Firewall.
func (r Redis) NewRule(scope constructs.Construct, rule firewall.Rule) (cdktf.TerraformResource, error) {
	cidr := cdktf.Token_AsString(cdktf.Fn_Element(rule.CIDRs, jsii.Number(0)), nil)
	return newResource(scope, "azurerm_redis_firewall_rule", rule.DependsOn, map[string]any{
		"resource_group_name": r.ResourceGroup, "redis_cache_name": r.Cache, "name": r.Name,
		"start_ip": cdktf.Fn_Cidrhost(cidr, jsii.Number(0)), "end_ip": cdktf.Fn_Cidrhost(cidr, jsii.Number(-1)),
	}), nil
}

// newResource stands in for a binding from "cdktf get".
func newResource(scope constructs.Construct, resourceType string, dependsOn []cdktf.ITerraformDependable, attributes map[string]any) cdktf.TerraformResource {
	resource := cdktf.NewTerraformResource(scope, jsii.String("Default"), &cdktf.TerraformResourceConfig{
		TerraformResourceType: &resourceType, DependsOn: &dependsOn,
	})
	for name, value := range attributes {
		resource.AddOverride(&name, value)
	}
	return resource
}
