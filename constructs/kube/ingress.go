package kube

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// IngressProps describes an Ingress. Cluster, Name, and Rules or DefaultBackend are required.
type IngressProps struct {
	Cluster *Cluster
	Name    string
	// Namespace defaults to "default".
	Namespace   string
	Labels      map[string]string
	Annotations map[string]string

	// Class is the ingressClassName, such as "alb" or "nginx".
	Class          string
	Rules          []Rule
	DefaultBackend *Backend
	TLS            []TLS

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

// Rule sends the requests for a host and path to a backend.
type Rule struct {
	// Host is every host when empty.
	Host string
	// Path defaults to "/".
	Path string
	// PathType is PathTypePrefix, the default, PathTypeExact or PathTypeImplementationSpecific.
	PathType string
	Backend  Backend
}

// Backend is a Service and one of its ports, by number or by name.
type Backend struct {
	Service  string
	Port     float64
	PortName string
}

// TLS is the Secret that holds the certificate for some hosts.
type TLS struct {
	Hosts      []string
	SecretName string
}

// Ingress is an Ingress.
//
// Its accessors, such as [Status.Ip], [Status.Hostname], [Status.Cidrs] and [Status.Field], are those of [Status]: see
// "go doc kube.Status". It also has [Manifest.Name], [Manifest.Namespace] and [Manifest.Resource].
type Ingress struct {
	constructs.Construct
	Manifest
}

// ToString returns the construct's path.
func (ingress *Ingress) ToString() *string { return ingress.Node().Path() }

// NewIngress creates the Ingress and waits for its address.
func NewIngress(scope constructs.Construct, id string, props *IngressProps) *Ingress {
	ingress, p := &Ingress{}, check.OrZero(props)
	ingress.attach(ingress, scope, id, &ingress.Construct, &ingress.Manifest.Construct)
	object := build(ingress, "networking.k8s.io/v1", "Ingress", metadataOf(ingress, p.Name, p.Labels, p.Annotations), p.spec(ingress), p.Overrides)
	ingress.create(object, ManifestProps{
		Cluster: p.Cluster, Namespace: p.Namespace, ComputedFields: p.ComputedFields, Wait: p.Wait, DependsOn: p.DependsOn,
		Force: p.Force, Adopt: p.Adopt, MovedFrom: p.MovedFrom,
	})
	return ingress
}

func (p IngressProps) spec(owner constructs.Construct) map[string]any {
	spec := map[string]any{
		"ingressClassName": p.Class,
		"rules":            p.rules(owner),
		"tls": lists.Map(p.TLS, func(tls TLS) map[string]any {
			return withoutUnset(map[string]any{"hosts": tls.Hosts, "secretName": tls.SecretName})
		}),
	}
	if p.DefaultBackend != nil {
		spec["defaultBackend"] = p.DefaultBackend.spec(owner, "DefaultBackend")
	} else if len(p.Rules) == 0 && p.Overrides["spec"] == nil {
		synth.Refuse(owner, "Rules", "needs at least one rule, unless there is a DefaultBackend")
	}
	return withoutUnset(spec)
}

// rules gathers each host's paths, in the order given.
func (p IngressProps) rules(owner constructs.Construct) []map[string]any {
	var hosts []string
	paths := map[string][]any{}
	for i, rule := range p.Rules {
		prop, host := fmt.Sprintf("Rules[%d]", i), strings.TrimSpace(rule.Host)
		if paths[host] == nil {
			hosts = append(hosts, host)
		}
		paths[host] = append(paths[host], map[string]any{
			"path":     cmp.Or(strings.TrimSpace(rule.Path), "/"),
			"pathType": cmp.Or(check.Choice(owner, prop+".PathType", rule.PathType, PathTypePrefix, PathTypeExact, PathTypeImplementationSpecific), PathTypePrefix),
			"backend":  rule.Backend.spec(owner, prop+".Backend"),
		})
	}
	return lists.Map(hosts, func(host string) map[string]any {
		return withoutUnset(map[string]any{"host": host, "http": map[string]any{"paths": paths[host]}})
	})
}

func (b Backend) spec(owner constructs.Construct, prop string) map[string]any {
	port := withoutUnset(map[string]any{"number": optionalPort(owner, prop+".Port", b.Port), "name": b.PortName})
	if len(port) != 1 {
		synth.Refuse(owner, prop+".Port", "set either Port or PortName")
	}
	return map[string]any{"service": map[string]any{"name": check.Required(owner, prop+".Service", b.Service), "port": port}}
}
