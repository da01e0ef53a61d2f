package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/lab/property"
)

// someOf draws up to three of the items in any order, so that two draws differ by additions, removals and moves.
func someOf[T any](t *rapid.T, least int, items ...T) []T {
	shuffled := rapid.Permutation(items).Draw(t, "order")
	return shuffled[:rapid.IntRange(least, min(3, len(items))).Draw(t, "length")]
}

func oneOf[T any](t *rapid.T, items ...T) T { return rapid.SampledFrom(items).Draw(t, "choice") }

func listOf(t *rapid.T, least int, items ...string) string {
	return "[" + strings.Join(someOf(t, least, items...), ", ") + "]"
}

func randomService(t *rapid.T) string {
	return fmt.Sprintf("spec: {%s%s ports: %s}",
		oneOf(t, "type: LoadBalancer, externalTrafficPolicy: Local,", "type: LoadBalancer,", "", "type: NodePort,", "type: NodePort, externalTrafficPolicy: Local,"),
		oneOf(t, "", " sessionAffinity: ClientIP,", " publishNotReadyAddresses: false,"),
		listOf(t, 1, "{name: http, port: 80}", "{name: https, port: 443}", "{name: dns, port: 53, protocol: UDP, targetPort: 5353}", "{name: admin, port: 81, targetPort: admin}"))
}

func randomContainer(t *rapid.T, name, image string) string {
	return fmt.Sprintf("{name: %s, image: %q, ports: %s, env: %s, resources: %s%s}", name, image,
		listOf(t, 0, "{containerPort: 80}", "{containerPort: 53, protocol: UDP, name: dns}", "{containerPort: 443, name: https}"),
		listOf(t, 0, `{name: A, value: ""}`, "{name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}", "{name: C, value: c}",
			"{name: D, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}"),
		oneOf(t, "{limits: {cpu: 0.5, memory: 1024Mi}}", "{}", "{requests: {cpu: 1000m, memory: 0.5Gi}}", "{requests: {cpu: 2}}"),
		oneOf(t, "", ", livenessProbe: {httpGet: {port: 80}}", ", livenessProbe: {grpc: {port: 80}, initialDelaySeconds: 0}", ", args: [], stdin: false"))
}

func randomDeployment(t *rapid.T) string {
	return fmt.Sprintf("spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: %s, volumes: %s}}}",
		listOf(t, 1, randomContainer(t, "web", "localhost:5000/web"), randomContainer(t, "proxy", "proxy:1.0")),
		listOf(t, 0, "{name: a, configMap: {name: a}}", "{name: b, emptyDir: {sizeLimit: 2048Mi}}", "{name: c, secret: {secretName: c}}", "{name: d, hostPath: {path: /d}}",
			"{name: e, projected: {sources: [{serviceAccountToken: {path: e}}]}}"))
}

func randomGateway(t *rapid.T) string {
	return "spec: {gatewayClassName: lab, listeners: " + listOf(t, 1,
		"{name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: tls}]}}", "{name: http, port: 80, protocol: HTTP}",
		"{name: tls, port: 853, protocol: TLS, hostname: a.example.com, tls: {mode: Passthrough}, allowedRoutes: {namespaces: {from: All}}}") + "}"
}

func randomRoute(t *rapid.T) string {
	return "spec: {rules: " + listOf(t, 1,
		"{filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}",
		"{matches: [{path: {type: Exact, value: /a}}], backendRefs: [{name: a, port: 80, weight: 5}]}",
		"{filters: [{type: RequestMirror, requestMirror: {backendRef: {name: m, port: 80}}}], backendRefs: [{name: b, port: 80}]}",
		"{matches: [{headers: [{name: a, value: b}]}]}") + "}"
}

func randomIngress(t *rapid.T) string {
	rule := "{%shttp: {paths: [{path: /, pathType: %s, backend: {service: {name: web, port: {%s}}}}]}}"
	return "spec: {rules: " + listOf(t, 1,
		fmt.Sprintf(rule, "", "Prefix", "number: 80"), fmt.Sprintf(rule, "host: a.example.com, ", "Exact", "name: http"), "{host: b.example.com}") + "}"
}

func randomSecret(t *rapid.T) string {
	return fmt.Sprintf("stringData: {%s}\ndata: {%s}",
		strings.Join(someOf(t, 1, "a: "+oneOf(t, "one", "two"), `b: "${HOME}\n"`, `c.d: ""`), ", "), oneOf(t, "", "a: eA==, e: eQ=="))
}

func randomBinding(t *rapid.T) string {
	return "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}\nsubjects: " +
		listOf(t, 1, "{kind: User, name: u}", `{kind: ServiceAccount, name: s, apiGroup: ""}`, "{kind: Group, name: g}")
}

var (
	secretKind  = lab.Kind{APIVersion: "v1", Name: "Secret", Plural: "secrets"}
	bindingKind = lab.Kind{APIVersion: "rbac.authorization.k8s.io/v1", Name: "RoleBinding", Plural: "rolebindings"}
)

// history is the versions of one object, each as YAML without its identity.
type history struct {
	kind     lab.Kind
	name     string
	versions []string
}

const versionsInAHistory = 3

func randomHistories(t *rapid.T) []history {
	var histories []history
	for _, each := range []struct {
		kind  lab.Kind
		count int
		draw  func(*rapid.T) string
	}{
		{lab.Service, 10, randomService}, {lab.Deployment, 2, randomDeployment}, {lab.Gateway, 1, randomGateway}, {lab.HTTPRoute, 2, randomRoute},
		{lab.Ingress, 1, randomIngress}, {secretKind, 1, randomSecret}, {bindingKind, 1, randomBinding},
	} {
		for i := range each.count {
			versions := rapid.SliceOfN(rapid.Custom(each.draw), versionsInAHistory, versionsInAHistory).Draw(t, each.kind.Name)
			histories = append(histories, history{each.kind, fmt.Sprint("object-", i), versions})
		}
	}
	return histories
}

func (h history) yaml(version int) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\n%s\n", h.kind.APIVersion, h.kind.Name, h.name, h.versions[version])
}

// essence is an object without its metadata, its status, or the values that the server chose.
func essence(object gjson.Result) map[string]any {
	var members map[string]any
	var visit func(value any)
	visit = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				visit(item)
			}
		case map[string]any:
			for name, member := range value {
				if visit(member); slices.Contains([]string{"clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort"}, name) {
					value[name] = "chosen"
				}
			}
		}
	}
	_ = json.Unmarshal([]byte(object.Raw), &members)
	maps.DeleteFunc(members, func(name string, _ any) bool { return name == "metadata" || name == "status" })
	visit(members)
	return members
}

func TestEditedObjectsEqualFreshOnes(t *testing.T) {
	labtest.SkipIfShort(t)
	// One case holds many objects, and is too slow to shrink. The flags are global, so this part is not parallel.
	var histories []history
	func() {
		checks := flag.Lookup("rapid.checks").Value
		defer func(before string) { labtest.Must(t, checks.Set(before)) }(checks.String())
		labtest.Must(t, checks.Set("1"))
		property.Check(t, func(t *rapid.T) { histories = randomHistories(t) })
	}()
	t.Parallel()

	p, fresh := labtest.NewProject(t), labtest.NewSpace(t)
	p.Balance(lab.Outcome{Addresses: []string{firstIP}})
	edits := [versionsInAHistory]struct {
		ports  []kube.Port
		policy string
	}{{[]kube.Port{{Port: 80}, {Port: 443}}, "Local"}, {[]kube.Port{{Port: 443}}, ""}, {[]kube.Port{{Port: 80}, {Port: 443}}, "Local"}}
	for version, edit := range edits {
		synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			documents := []string{"{apiVersion: v1, kind: Service, metadata: {name: internal}, spec: {ports: [{port: 80}]}}\n"}
			for _, h := range histories {
				documents = append(documents, h.yaml(version))
			}
			kube.NewManifests(stack, "app", &kube.ManifestsProps{Cluster: cluster, Namespace: p.Name, YAML: strings.Join(documents, "---\n")})
			kube.NewLoadBalancer(stack, "web", &kube.LoadBalancerProps{Cluster: cluster, Namespace: p.Name, Name: "web", Ports: edit.ports, ExternalTrafficPolicy: edit.policy})
		})
		if version == 0 {
			p.Init()
		}
		p.Apply("-json", "-refresh=false")
		ports := p.Object(lab.Service, "web").Get().Get("spec.ports")
		labtest.Equal(t, "the number of ports", len(ports.Array()), len(edit.ports))
		labtest.Equal(t, "the pods' ports", ports.Get("#.targetPort").Raw, ports.Get("#.port").Raw)
		for _, h := range histories {
			// The server's own reading of the YAML, with no provider between.
			body, err := yaml.YAMLToJSON([]byte(h.yaml(version)))
			labtest.Must(t, err)
			want := fresh.Call(http.MethodPost, h.kind.Collection(fresh.Name)+"?dryRun=All", string(body))
			edited := strings.Join(h.versions[:version+1], "\nthen ")
			labtest.Equal(t, h.kind.Name+" after "+edited, essence(p.Object(h.kind, h.name).Get()), essence(want))
		}
	}

	p.Object(lab.Service, "internal").Patch(`{"spec": {"ports": [{"port": 80, "targetPort": 1}]}}`)
	labtest.Equal(t, "the next plan, which has only that drift", slices.Collect(maps.Values(p.Plan())), []string{"update"})
}
