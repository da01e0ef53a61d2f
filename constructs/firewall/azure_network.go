package firewall

import (
	"cmp"
	"errors"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// AzureNetworkSecurityGroup opens a port on a network security group. Group, ResourceGroup, Priority and Port are
// required.
type AzureNetworkSecurityGroup struct {
	// Group is the network security group's name.
	Group         string
	ResourceGroup string
	// Priority is from 100 to 4096 and unique in the group. An IPv6 rule takes the next one.
	Priority float64
	// Port is the first of a range if EndPort is set.
	Port, EndPort float64
	// Protocol is "Tcp", the default, or "Udp".
	Protocol string
	// Destination is an address prefix or a service tag, and defaults to "*".
	Destination string
	// Name defaults to one made from the construct's path. An IPv6 rule adds "-ipv6" to it.
	Name        string
	Description string
	// Provider is for an aliased provider; it defaults to the stack's own.
	Provider cdktf.TerraformProvider
}

// Limits implements Firewall.
func (AzureNetworkSecurityGroup) Limits() Limits { return Limits{} }

// NewRule implements Firewall.
func (g AzureNetworkSecurityGroup) NewRule(scope constructs.Construct, rule Rule) (cdktf.TerraformResource, error) {
	ports, err := newPorts(g.Port, g.EndPort, g.Protocol, "Tcp", "Udp")
	var priority any = g.Priority
	highest := 4096.0
	if rule.Family == IPv6 {
		priority, highest = tf.NewLocal(scope, "priority", g.Priority).Ref+" + 1", highest-1
	}
	attributes := map[string]any{
		"name":                        rule.named(g.Name),
		"resource_group_name":         strings.TrimSpace(g.ResourceGroup),
		"network_security_group_name": strings.TrimSpace(g.Group),
		"description":                 g.Description,
		"priority":                    priority,
		"direction":                   "Inbound",
		"access":                      "Allow",
		"protocol":                    ports.protocol,
		"source_address_prefixes":     rule.CIDRs,
		"source_port_range":           "*",
		"destination_address_prefix":  cmp.Or(strings.TrimSpace(g.Destination), "*"),
		"destination_port_range":      ports.String(),
	}
	return rule.newResource(scope, "azurerm_network_security_rule", g.Provider, attributes), errors.Join(
		tf.Required("On.Group", g.Group), tf.Required("On.ResourceGroup", g.ResourceGroup), tf.InRange("On.Priority", g.Priority, 100, highest), err)
}
