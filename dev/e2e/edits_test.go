package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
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

func randomPods(t *rapid.T, more string) string {
	return fmt.Sprintf("template: {metadata: {labels: {a: b}%s}, spec: {%s%s containers: %s, volumes: %s}}",
		oneOf(t, "", ", annotations: {a: b}", ", annotations: {c: d}"), more, oneOf(t, "", "serviceAccountName: a,", "serviceAccountName: b,", "serviceAccount: c,"),
		listOf(t, 1, randomContainer(t, "web", oneOf(t, "localhost:5000/web", "web:1")), randomContainer(t, "proxy", "proxy:1.0")),
		listOf(t, 0, "{name: a, configMap: {name: a}}", "{name: b, emptyDir: {sizeLimit: 2048Mi}}", "{name: c, secret: {secretName: c}}", "{name: d, hostPath: {path: /d}}",
			"{name: e, projected: {sources: [{serviceAccountToken: {path: e}}]}}", "{name: f}"))
}

func randomWorkload(strategies ...string) func(*rapid.T) string {
	return func(t *rapid.T) string {
		return fmt.Sprintf("spec: {selector: {matchLabels: {a: b}}, %s %s}", oneOf(t, append(strategies, "")...), randomPods(t, ""))
	}
}

var (
	randomDeployment  = randomWorkload("strategy: {type: Recreate},", "strategy: {rollingUpdate: {maxSurge: 2}},", "strategy: {type: RollingUpdate}, replicas: 3,")
	randomDaemonSet   = randomWorkload("updateStrategy: {type: OnDelete},", "updateStrategy: {rollingUpdate: {maxUnavailable: 2}},")
	randomStatefulSet = randomWorkload("updateStrategy: {type: OnDelete},", "updateStrategy: {type: RollingUpdate},", "updateStrategy: {rollingUpdate: {partition: 1}},")
)

func randomCronJob(t *rapid.T) string {
	return fmt.Sprintf("spec: {schedule: '@daily', jobTemplate: {spec: {%s %s}}}",
		oneOf(t, "", "parallelism: 2,", "podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]},"), randomPods(t, "restartPolicy: Never,"))
}

func randomPolicy(t *rapid.T) string {
	return "spec: {podSelector: {}, " + strings.Join(someOf(t, 0, "ingress: [{ports: [{port: 80}]}]", oneOf(t, "egress: [{to: [{podSelector: {}}]}]", "egress: []", "egress: [{}]"),
		"policyTypes: [Egress]"), ", ") + "}"
}

func randomAutoscaler(t *rapid.T) string {
	return "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: other}, maxReplicas: 9, " + strings.Join(someOf(t, 0, "minReplicas: 2",
		"metrics: [{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1024Mi}}}]",
		oneOf(t, "behavior: {scaleDown: {stabilizationWindowSeconds: 60}}", "behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}")), ", ") + "}"
}

func randomLimits(t *rapid.T) string {
	return "spec: {limits: " + listOf(t, 1, "{type: Container, "+oneOf(t, "max: {cpu: 2}", "default: {cpu: 1}", "min: {memory: 1Mi}")+"}", "{type: Pod, max: {cpu: 4}}") + "}"
}

const gadgetSchema = `{"type": "object", "properties": {"spec": {"type": "object", "properties": {"size": {"type": "string", "default": "small"},
	"backup": {"type": "object", "properties": {"to": {"type": "string"}, "keep": {"type": "integer", "default": 7}}},
	"hosts": {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"},
		"tls": {"type": "object", "properties": {"secret": {"type": "string"}, "mode": {"type": "string", "default": "Terminate"}}}}}}}}}}`

func randomGadget(t *rapid.T) string {
	return "spec: {" + strings.Join(someOf(t, 1, "size: large", "backup: {to: a}", "hosts: "+listOf(t, 1, "{name: a, tls: {secret: a}}", "{name: b}")), ", ") + "}"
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
	secretKind     = lab.Kind{APIVersion: "v1", Name: "Secret", Plural: "secrets"}
	bindingKind    = lab.Kind{APIVersion: "rbac.authorization.k8s.io/v1", Name: "RoleBinding", Plural: "rolebindings"}
	cronJobKind    = lab.Kind{APIVersion: "batch/v1", Name: "CronJob", Plural: "cronjobs"}
	policyKind     = lab.Kind{APIVersion: "networking.k8s.io/v1", Name: "NetworkPolicy", Plural: "networkpolicies"}
	autoscalerKind = lab.Kind{APIVersion: "autoscaling/v2", Name: "HorizontalPodAutoscaler", Plural: "horizontalpodautoscalers"}
	limitsKind     = lab.Kind{APIVersion: "v1", Name: "LimitRange", Plural: "limitranges"}
	gadgetKind     = lab.Kind{APIVersion: "edits.example.com/v1", Name: "Gadget", Plural: "gadgets"}
)

// history is the versions of one object, each as YAML without its identity.
type history struct {
	kind     lab.Kind
	name     string
	versions []string
}

const versionsInAHistory = 3

// knownHistories are the edits that are known to trip the provider. Each goes from its first version to its second and back.
func knownHistories() []history {
	workload := func(spec, pod, image string) string {
		return fmt.Sprintf("spec: {selector: {matchLabels: {a: b}}, %s template: {metadata: {labels: {a: b}}, spec: {%s containers: [{name: a, image: %q}]}}}", spec, pod, image)
	}
	plain := workload("", "", "a:1")
	histories := []history{
		{lab.Deployment, "account", []string{workload("", "serviceAccountName: a,", "a:1"), plain}},
		{lab.Deployment, "computed", []string{workload("", "serviceAccountName: a,", "a:1"), workload("", "", "a")}},
		{lab.Deployment, "recreate", []string{plain, workload("strategy: {type: Recreate},", "", "a:1")}},
		{lab.Deployment, "iscsi", []string{workload("", "volumes: [{name: v, iscsi: {targetPortal: a, iqn: 'iqn.2001-04.com.example:a', lun: 0}}],", "a:1"), plain}},
		{lab.Deployment, "token", []string{workload("", "", "<a:1>"), workload("", "", "<a:latest>")}},
		{lab.DaemonSet, "on-delete", []string{plain, workload("updateStrategy: {type: OnDelete},", "", "a:1")}},
		{lab.DaemonSet, "image", []string{plain, workload("", "", "a:2")}},
		{lab.StatefulSet, "on-delete", []string{plain, workload("updateStrategy: {type: OnDelete},", "", "a:1")}},
		{lab.Kind{APIVersion: "v1", Name: "ReplicationController", Plural: "replicationcontrollers"}, "labels", []string{
			"spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: 'a:1'}]}}}",
			"spec: {template: {metadata: {labels: {a: b, c: d}}, spec: {containers: [{name: a, image: 'a:1'}]}}}",
		}},
		{policyKind, "egress", []string{"spec: {podSelector: {}}", "spec: {podSelector: {}, egress: [{to: [{podSelector: {}}]}]}"}},
		{gadgetKind, "hosts", []string{"spec: {backup: {to: a}, hosts: [{name: a, tls: {secret: a}}, {name: b}]}", "spec: {hosts: [{name: b}]}"}},
		{autoscalerKind, "behavior", []string{
			"spec: {scaleTargetRef: {kind: Deployment, name: other, apiVersion: apps/v1}, maxReplicas: 9}",
			"spec: {scaleTargetRef: {kind: Deployment, name: other, apiVersion: apps/v1}, maxReplicas: 9, behavior: {scaleDown: {stabilizationWindowSeconds: 60}}}",
		}},
		{lab.Kind{APIVersion: "rbac.authorization.k8s.io/v1", Name: "Role", Plural: "roles"}, "empty", []string{"rules: []", "rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]"}},
	}
	for i, h := range histories {
		histories[i].versions = append(h.versions, h.versions[0])
	}
	return histories
}

// asToken matches a value that the constructs get as a token, and the server as it stands.
var asToken = regexp.MustCompile(`<(.*?)>`)

func randomHistories(t *rapid.T) []history {
	histories := knownHistories()
	for _, each := range []struct {
		kind  lab.Kind
		count int
		draw  func(*rapid.T) string
	}{
		{lab.Service, 6, randomService}, {lab.Deployment, 2, randomDeployment}, {lab.Gateway, 1, randomGateway}, {lab.HTTPRoute, 2, randomRoute},
		{lab.Ingress, 1, randomIngress}, {secretKind, 1, randomSecret}, {bindingKind, 1, randomBinding},
		{lab.DaemonSet, 1, randomDaemonSet}, {lab.StatefulSet, 1, randomStatefulSet}, {cronJobKind, 1, randomCronJob},
		{policyKind, 2, randomPolicy}, {autoscalerKind, 2, randomAutoscaler}, {limitsKind, 1, randomLimits}, {gadgetKind, 2, randomGadget},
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
	labtest.Must(t, p.Lab.Install(gadgetKind, gadgetSchema))
	p.Balance(lab.Outcome{Addresses: []string{firstIP}})
	edits := [versionsInAHistory]struct {
		ports  []kube.Port
		policy string
	}{{[]kube.Port{{Port: 80}, {Port: 443}}, "Local"}, {[]kube.Port{{Port: 443}}, ""}, {[]kube.Port{{Port: 80}, {Port: 443}}, "Local"}}
	for version, edit := range edits {
		synth(t, p, func(stack cdktf.TerraformStack, cluster *kube.Cluster) {
			documents := []string{"{apiVersion: v1, kind: Service, metadata: {name: internal}, spec: {ports: [{port: 80}]}}\n"}
			for _, h := range histories {
				documents = append(documents, asToken.ReplaceAllStringFunc(h.yaml(version), func(text string) string { return token(strconv.Quote(strings.Trim(text, "<>"))) }))
			}
			kube.NewManifests(stack, "app", &kube.ManifestsProps{Cluster: cluster, Namespace: p.Name, YAML: strings.Join(documents, "---\n"),
				Options: map[string]kube.ObjectOptions{"Deployment/computed": {ComputedFields: []string{"spec.template"}}}})
			kube.NewLoadBalancer(stack, "web", &kube.LoadBalancerProps{Cluster: cluster, Namespace: p.Name, Name: "web", Ports: edit.ports, ExternalTrafficPolicy: edit.policy})
		})
		if version == 0 {
			p.Init()
		}
		p.Apply("-refresh=false")
		ports := p.Object(lab.Service, "web").Get().Get("spec.ports")
		labtest.Equal(t, "the number of ports", len(ports.Array()), len(edit.ports))
		labtest.Equal(t, "the pods' ports", ports.Get("#.targetPort").Raw, ports.Get("#.port").Raw)
		for _, h := range histories {
			// The server's own reading of the YAML, with no provider between.
			text := asToken.ReplaceAllString(h.yaml(version), "$1")
			if isOldest() {
				// That server has no default for this in a CronJob.
				text = strings.ReplaceAll(text, "type: DisruptionTarget", "type: DisruptionTarget, status: 'True'")
			}
			body, err := yaml.YAMLToJSON([]byte(text))
			labtest.Must(t, err)
			want := fresh.Call(http.MethodPost, h.kind.Collection(fresh.Name)+"?dryRun=All", string(body))
			edited := strings.Join(h.versions[:version+1], "\nthen ")
			labtest.Equal(t, h.kind.Name+" after "+edited, essence(p.Object(h.kind, h.name).Get()), essence(want))
		}
	}

	p.Object(lab.Service, "internal").Patch(`{"spec": {"ports": [{"port": 80, "targetPort": 1}]}}`)
	labtest.Equal(t, "the next plan, which has only that drift", slices.Collect(maps.Values(p.Plan())), []string{"update"})
}
