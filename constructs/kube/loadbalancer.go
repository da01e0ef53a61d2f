package kube

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// LoadBalancerProps describes a Service of type LoadBalancer. Cluster, Name and Ports are required.
type LoadBalancerProps struct {
	Cluster *Cluster
	Name    string
	// Namespace defaults to "default".
	Namespace   string
	Labels      map[string]string
	Annotations map[string]string

	// Selector chooses the pods.
	Selector map[string]string
	Ports    []Port
	// Class is the loadBalancerClass, such as "service.k8s.aws/nlb".
	Class string
	// SourceRanges limits who may connect, as CIDRs.
	SourceRanges []string
	// IPFamilies is "IPv4", "IPv6" or both. With both, IPFamilyPolicy defaults to "RequireDualStack".
	IPFamilies     []string
	IPFamilyPolicy string
	// ExternalTrafficPolicy is "Cluster" or "Local".
	ExternalTrafficPolicy string

	// Overrides sets any other field, as a JSON merge patch of the whole manifest.
	Overrides map[string]any
	// ComputedFields lists more fields that the cluster may change, besides labels and annotations.
	ComputedFields []string
	// Force takes back the fields that someone else has changed. Without it, such a conflict fails the apply.
	Force bool
	// Adopt takes over the object if it exists, and implies Force. A destroy then deletes it like any other; to keep it,
	// see ObjectOptions.Forget.
	Adopt bool
	// MovedFrom is this construct's earlier id or path. It is needed only where a name or a namespace is a token.
	MovedFrom string
	Wait      Wait
	DependsOn []cdktf.ITerraformDependable
}

// Port is one port of a LoadBalancer.
type Port struct {
	Port float64
	// Name defaults to the protocol and the port, as in "tcp-443", where there are several ports.
	Name string
	// TargetPort, or TargetPortName, is the pods' port. It defaults to Port.
	TargetPort     float64
	TargetPortName string
	NodePort       float64
	// Protocol is ProtocolTCP, the default, ProtocolUDP or ProtocolSCTP.
	Protocol    string
	AppProtocol string
}

// LoadBalancer is a Service of type LoadBalancer.
//
// Its accessors, such as [Status.Ip], [Status.Hostname], [Status.Cidrs] and [Status.Field], are those of [Status]: see
// "go doc kube.Status". It also has [Manifest.Name], [Manifest.Namespace] and [Manifest.Resource].
type LoadBalancer struct {
	constructs.Construct
	Manifest
}

// ToString returns the construct's path.
func (lb *LoadBalancer) ToString() *string { return lb.Node().Path() }

// NewLoadBalancer creates the Service and waits for its address.
func NewLoadBalancer(scope constructs.Construct, id string, props *LoadBalancerProps) *LoadBalancer {
	lb, p := &LoadBalancer{}, check.OrZero(props)
	lb.attach(lb, scope, id, &lb.Construct, &lb.Manifest.Construct)
	object := build(lb, "v1", "Service", metadataOf(lb, p.Name, p.Labels, p.Annotations), p.spec(lb), p.Overrides)
	lb.create(object, ManifestProps{
		Cluster: p.Cluster, Namespace: p.Namespace, ComputedFields: p.ComputedFields, Wait: p.Wait, DependsOn: p.DependsOn,
		Force: p.Force, Adopt: p.Adopt, MovedFrom: p.MovedFrom,
	})
	return lb
}

func (p LoadBalancerProps) spec(owner constructs.Construct) map[string]any {
	if len(p.Ports) == 0 {
		synth.Refuse(owner, "Ports", "needs at least one port")
	}
	var ports []map[string]any
	for i, port := range p.Ports {
		ports = append(ports, port.spec(owner, fmt.Sprintf("Ports[%d]", i), len(p.Ports) > 1))
	}
	for _, cidr := range p.SourceRanges {
		if _, err := netip.ParsePrefix(strings.TrimSpace(cidr)); err != nil && !tf.HasToken(cidr) {
			synth.Refuse(owner, "SourceRanges", "%q is not a CIDR, such as 203.0.113.0/24", cidr)
		}
	}
	policy := check.Choice(owner, "IPFamilyPolicy", p.IPFamilyPolicy, "SingleStack", "PreferDualStack", "RequireDualStack")
	if policy == "" && len(p.IPFamilies) > 1 {
		policy = "RequireDualStack"
	}
	return withoutUnset(map[string]any{
		"type":                     "LoadBalancer",
		"selector":                 p.Selector,
		"ports":                    ports,
		"loadBalancerClass":        p.Class,
		"loadBalancerSourceRanges": p.SourceRanges,
		"ipFamilies":               lists.Map(p.IPFamilies, func(family string) string { return check.Choice(owner, "IPFamilies", family, "IPv4", "IPv6") }),
		"ipFamilyPolicy":           policy,
		"externalTrafficPolicy":    check.Choice(owner, "ExternalTrafficPolicy", p.ExternalTrafficPolicy, "Cluster", "Local"),
	})
}

func (p Port) spec(owner constructs.Construct, prop string, needsName bool) map[string]any {
	protocol := cmp.Or(check.Choice(owner, prop+".Protocol", p.Protocol, ProtocolTCP, ProtocolUDP, ProtocolSCTP), ProtocolTCP)
	if p.Name == "" && needsName {
		p.Name = portName(protocol, p.Port)
	}
	target := optionalPort(owner, prop+".TargetPort", p.TargetPort)
	if p.TargetPortName != "" {
		if target != nil {
			synth.Refuse(owner, prop+".TargetPortName", "set TargetPort or TargetPortName, not both")
		}
		target = p.TargetPortName
	}
	return withoutUnset(map[string]any{
		"name":        p.Name,
		"port":        check.Port(owner, prop+".Port", p.Port),
		"targetPort":  target,
		"nodePort":    optionalPort(owner, prop+".NodePort", p.NodePort),
		"protocol":    protocol,
		"appProtocol": p.AppProtocol,
	})
}

func portName(protocol string, port float64) string {
	if tf.HasToken(protocol) {
		return *cdktf.Fn_Lower(&protocol) + "-" + tf.NumberText(port)
	}
	return strings.ToLower(protocol) + "-" + tf.NumberText(port)
}
