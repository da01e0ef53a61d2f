package firewall

import (
	"errors"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
)

// AWSSecurityGroup opens a port on a security group. It holds one source of each family. ID and Port are required.
type AWSSecurityGroup struct {
	ID string
	// Port is the first of a range if EndPort is set.
	Port, EndPort float64
	// Protocol is TCP, the default, or UDP.
	Protocol    string
	Description string
	// Provider is for an aliased provider; it defaults to the stack's own.
	Provider cdktf.TerraformProvider
}

// Limits implements Firewall.
func (AWSSecurityGroup) Limits() Limits { return Limits{OneSource: true} }

// AWS refuses two rules with one source, which a rule for each would pass through when the addresses shift.
func (AWSSecurityGroup) wayOut() string {
	return "use firewall.AWSNewSecurityGroup, which holds any number"
}

// NewRule implements Firewall. It avoids aws_security_group_rule, which is replaced whenever its CIDR is unknown.
func (g AWSSecurityGroup) NewRule(scope constructs.Construct, rule Rule) (cdktf.TerraformResource, error) {
	ports, err := newPorts(g.Port, g.EndPort, g.Protocol, TCP, UDP)
	source := "cidr_" + strings.ToLower(string(rule.Family))
	return rule.newResource(scope, "aws_vpc_security_group_ingress_rule", g.Provider, map[string]any{
		"security_group_id": strings.TrimSpace(g.ID),
		"description":       g.Description,
		"ip_protocol":       ports.protocol,
		"from_port":         ports.first,
		"to_port":           ports.last,
		source:              rule.onlyCIDR(),
	}), errors.Join(check.Required("On.ID", g.ID), err)
}
