package e2e

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestServerTakesEveryPropAndManifest(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	p.Balance(late(ipv6, firstIP, nlbHost))
	labels := map[string]string{"app": "web"}
	synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
		port := cdktf.NewTerraformVariable(stack, new("port"), &cdktf.TerraformVariableConfig{Type: new("number"), Default: 8443}).NumberValue()
		lb := kube.NewLoadBalancer(stack, "lb", &kube.LoadBalancerProps{
			Cluster: cluster, Name: "web", Namespace: p.Name, Labels: labels, Annotations: labels, Selector: map[string]string{},
			Ports: []kube.Port{{Port: *port, TargetPortName: "https"}, {Port: 53, TargetPort: 5353, Protocol: "udp", AppProtocol: "dns"}},
			Class: "example.com/lab", SourceRanges: []string{" 203.0.113.0/24"}, IPFamilies: []string{"ipv4"}, ExternalTrafficPolicy: "local",
			Overrides: map[string]any{"spec": map[string]any{"publishNotReadyAddresses": true}},
		})
		output(stack, "all", map[string]any{
			"address": lb.Address(), "ip": lb.Ip(), "ips": lb.Ips(), "cidrs": lb.Cidrs(), "ipv4": lb.Ipv4(), "ipv4s": lb.Ipv4s(), "ipv6": lb.Ipv6(),
			"ipv6s": lb.Ipv6s(), "hostname": lb.Hostname(), "hostnames": lb.Hostnames(), "aws": lb.AwsLbName(), "annotation": lb.Annotation("app"),
			"ports": lb.ListField("spec.ports[*].name"), "one": lb.ListField(`spec.ports.#(port==53).name`),
			"number": lb.NumberField("spec.ports[0].port"), "bool": lb.BoolField("spec.publishNotReadyAddresses"),
		})
		output(stack, "status", lb.StatusJSON())
		kube.NewIngress(lb, "ingress", &kube.IngressProps{
			Cluster: cluster, Name: "web", Namespace: p.Name, Class: "lab", TLS: []kube.TLS{{Hosts: []string{"a.example.com"}, SecretName: "tls"}},
			Rules: []kube.Rule{
				{Host: "a.example.com", Backend: kube.Backend{Service: "web", Port: *port}},
				{Host: "a.example.com", Path: "/api", PathType: "exact", Backend: kube.Backend{Service: "api", PortName: "http"}},
			},
			DependsOn: []cdktf.ITerraformDependable{lb},
		})
		kube.NewGateway(stack, "gateway", &kube.GatewayProps{
			Cluster: cluster, Name: "web", Namespace: p.Name, Class: "lab",
			Listeners: []kube.Listener{{Port: 443, Hostname: "a.example.com", Certificates: []string{"tls"}, RoutesFrom: "all"}, {Port: 853, Protocol: "tls"}},
		})
		for name, props := range map[string]*kube.ManifestProps{
			"deployment": {Object: &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Spec: appsv1.DeploymentSpec{
				Selector: &metav1.LabelSelector{MatchLabels: labels},
				Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
					Containers: []corev1.Container{{Name: "web", Image: "web"}},
					Volumes:    []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
				}},
			}}},
			"backend": {Object: corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "backend"}, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}},
			"secret":  {YAML: "{apiVersion: v1, kind: Secret, metadata: {name: web, labels: {}}, stringData: {a: b}}"},
			"role":    {YAML: "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: " + p.Name + "}}"},
			"widget":  {YAML: "{apiVersion: example.com/v1, kind: Widget, metadata: {name: web}, spec: {big: 9007199254740993, marker: {}}, status: {}}"},
		} {
			props.Cluster, props.Namespace = cluster, p.Name
			kube.NewManifest(stack, name, props)
		}
	})
	p.InitAndKeepProviders()
	p.Apply()
	labtest.Equal(t, "accessors", p.Output("all").Value(), gjson.Parse(`{
		"address": "192.0.2.10", "ip": "192.0.2.10", "ips": ["192.0.2.10", "2001:db8::10"], "cidrs": ["192.0.2.10/32", "2001:db8::10/128"],
		"ipv4": "192.0.2.10", "ipv4s": ["192.0.2.10"], "ipv6": "2001:db8::10", "ipv6s": ["2001:db8::10"],
		"hostname": "`+nlbHost+`", "hostnames": ["`+nlbHost+`"], "aws": "k8s-web-api-0123456789", "annotation": "web",
		"ports": ["tcp-8443", "udp-53"], "one": ["udp-53"], "number": 8443, "bool": true}`).Value())
	labtest.Equal(t, "status", gjson.Get(p.Output("status").Str, "loadBalancer.ingress.#").Int(), 3)
	labtest.Equal(t, "paths", labtest.Strings(p.Object(lab.Ingress, "web").Get().Get("spec.rules.0.http.paths.#.path")), []string{"/", "/api"})
	labtest.Equal(t, "TLS", labtest.Strings(p.Object(lab.Gateway, "web").Get().Get("spec.listeners.#.tls.mode")), []string{"Terminate", "Passthrough"})
	labtest.Equal(t, "a custom spec", p.Object(lab.Widget, "web").Get().Get("spec").Raw, `{"big":9007199254740993,"marker":{}}`)
	p.MustBeSettled()
}
