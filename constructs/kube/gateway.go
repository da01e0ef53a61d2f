package kube

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// GatewayProps describes a Gateway API Gateway. Cluster, Name, Class and Listeners are required.
type GatewayProps struct {
	Cluster *Cluster
	Name    string
	// Namespace defaults to "default".
	Namespace   string
	Labels      map[string]string
	Annotations map[string]string

	// Class is the gatewayClassName.
	Class     string
	Listeners []Listener

	// Overrides sets any other field, such as spec.addresses, as a JSON merge patch of the whole manifest.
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

// Listener is one port of a Gateway.
type Listener struct {
	Port float64
	// Protocol, such as ProtocolTCP, defaults to ProtocolHTTPS with Certificates and ProtocolHTTP without.
	Protocol string
	// Name defaults to the protocol and the port, as in "https-443".
	Name     string
	Hostname string
	// Certificates names the Secrets with which TLS is terminated. A "TLS" listener with none passes it through.
	Certificates []string
	// RoutesFrom is the namespaces whose routes may attach: "Same", the default, or "All".
	RoutesFrom string
}

// Gateway is a Gateway API Gateway.
//
// Its accessors, such as [Status.Ip], [Status.Hostname], [Status.Cidrs] and [Status.Field], are those of [Status]: see
// "go doc kube.Status". It also has [Manifest.Name], [Manifest.Namespace] and [Manifest.Resource].
type Gateway struct {
	constructs.Construct
	Manifest
}

// ToString returns the construct's path.
func (gateway *Gateway) ToString() *string { return gateway.Node().Path() }

// NewGateway creates the Gateway and waits for its address. It does not wait for Programmed, since the Gateway's
// certificate may itself be waiting for the DNS record.
func NewGateway(scope constructs.Construct, id string, props *GatewayProps) *Gateway {
	gateway, p := &Gateway{}, check.OrZero(props)
	gateway.attach(gateway, scope, id, &gateway.Construct, &gateway.Manifest.Construct)
	object := build(gateway, "gateway.networking.k8s.io/v1", "Gateway", metadataOf(gateway, p.Name, p.Labels, p.Annotations), p.spec(gateway), p.Overrides)
	gateway.create(object, ManifestProps{
		Cluster: p.Cluster, Namespace: p.Namespace, ComputedFields: p.ComputedFields, Wait: p.Wait, DependsOn: p.DependsOn,
		Force: p.Force, Adopt: p.Adopt, MovedFrom: p.MovedFrom,
	})
	return gateway
}

func (p GatewayProps) spec(owner constructs.Construct) map[string]any {
	if len(p.Listeners) == 0 {
		synth.Refuse(owner, "Listeners", "needs at least one listener")
	}
	var listeners []map[string]any
	named, bound := map[any]bool{}, map[[3]any]bool{}
	for i, listener := range p.Listeners {
		prop := fmt.Sprintf("Listeners[%d]", i)
		spec := listener.spec(owner, prop)
		binding := [3]any{spec["protocol"], spec["port"], spec["hostname"]}
		if bound[binding] {
			synth.Refuse(owner, prop, "%s port %s is there twice; listeners on one port need host names of their own", spec["protocol"], tf.NumberText(listener.Port))
		} else if named[spec["name"]] {
			synth.Refuse(owner, prop+".Name", "%s is taken; listeners on one port need names of their own", spec["name"])
		}
		named[spec["name"]], bound[binding], listeners = true, true, append(listeners, spec)
	}
	return withoutUnset(map[string]any{"gatewayClassName": check.Required(owner, "Class", p.Class), "listeners": listeners})
}

func (l Listener) spec(owner constructs.Construct, prop string) map[string]any {
	protocol := strings.TrimSpace(l.Protocol)
	// An implementation's own protocol has its domain before a slash.
	if !strings.Contains(protocol, "/") {
		protocol = check.Choice(owner, prop+".Protocol", protocol, ProtocolHTTP, ProtocolHTTPS, ProtocolTLS, ProtocolTCP, ProtocolUDP)
	}
	spec := map[string]any{"port": check.Port(owner, prop+".Port", l.Port), "hostname": l.Hostname}
	switch {
	case len(l.Certificates) > 0:
		protocol = cmp.Or(protocol, ProtocolHTTPS)
		spec["tls"] = map[string]any{
			"mode":            "Terminate",
			"certificateRefs": lists.Map(l.Certificates, func(name string) map[string]any { return withoutUnset(map[string]any{"name": name}) }),
		}
	case protocol == ProtocolTLS:
		spec["tls"] = map[string]any{"mode": "Passthrough"}
	}
	if from := check.Choice(owner, prop+".RoutesFrom", l.RoutesFrom, "Same", "All"); from != "" {
		spec["allowedRoutes"] = map[string]any{"namespaces": map[string]any{"from": from}}
	}
	protocol = cmp.Or(protocol, ProtocolHTTP)
	spec["protocol"] = protocol
	spec["name"] = cmp.Or(l.Name, portName(protocol[strings.LastIndexByte(protocol, '/')+1:], l.Port))
	return withoutUnset(spec)
}
