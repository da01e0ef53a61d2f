package manifest

import (
	"maps"
	"regexp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// Circumstances is what Complete must know besides the object.
type Circumstances struct {
	// SeeDrift keeps a custom kind's spec from being computed.
	SeeDrift bool
	// IsScaled says that an autoscaler owns its replicas.
	IsScaled bool
}

// derive writes out each default that the server derives from another field, and that would otherwise outlive an edit
// of that field. It computes the fields that others write to.
func (o Object) derive(c *Completion, circumstances Circumstances) {
	c.isDeriving = true
	root := part{c, "", o}
	o.writeDerived(root)
	switch isCustom := !kinds.IsBuiltInGroup(o.group()) && o.group() != kinds.GatewayGroup; {
	case circumstances.SeeDrift:
	case isCustom, o.Is("autoscaling", "HorizontalPodAutoscaler"), o.Is("", "LimitRange"):
		// Their defaults are unknown or too entangled to write out, and a computed part is sent just as it is written.
		for _, name := range slices.Sorted(maps.Keys(o)) {
			if name != "apiVersion" && name != "kind" && name != "metadata" {
				root.compute(name)
			}
		}
	}
	for _, spec := range root.parts("spec") {
		if circumstances.IsScaled && !slices.Contains(c.Computed, "spec") {
			spec.compute("replicas")
		}
	}
	for _, metadata := range root.at(o.Kind().PodTemplatePath() + ".metadata") {
		if o.group() == "apps" {
			// "kubectl rollout restart" adds one.
			metadata.compute("annotations")
		}
	}
	if o.Is("apps", "DaemonSet") && o.member("spec", "template") != nil {
		// The server counts the template's edits in an annotation, and the provider lets annotations change only along
		// with the manifest's. A null is never sent, so this one has no other effect.
		name := tf.Exprf(`format("template-%%.8s", nonsensitive(sensitive(sha256(jsonencode(%s.spec.template)))))`, c.given)
		for _, metadata := range root.parts("metadata") {
			metadata.fillBelow("annotations", map[string]any{tf.Encode(name).(string): tf.Encode(nil)})
		}
		c.ReadsGiven = true
	}
	if o.IsJob() {
		root.prepareJob()
	}
}

// WriteDerived writes out only the derived defaults, in an object that Helm will send. It takes an expression for a
// copy of the object, and reports whether it has used that.
func (o Object) WriteDerived(given tf.Expr) bool {
	root := part{&Completion{isDeriving: true, given: given}, "", o}
	o.writeDerived(root)
	return root.ReadsGiven
}

func (o Object) writeDerived(root part) {
	if structType, known := builtInType(o); known {
		root.completeStruct(structType)
	}
	if o.group() == kinds.GatewayGroup {
		root.fillByName("", map[string]map[string]any{"matches.method": {"type": "Exact"}})
	}
	if !o.IsDefinition() {
		return
	}
	for _, spec := range root.parts("spec") {
		if spec.members["preserveUnknownFields"] == false {
			spec.set("preserveUnknownFields", nil)
		}
		for _, service := range spec.at("conversion.webhook.clientConfig.service") {
			service.fillDerived(admissionv1.ServiceReference{})
		}
	}
}

// fillDerived takes the zero value of the part's Go type. The rules are those of defaults.go in each of Kubernetes' API
// groups, which also has the few fixed defaults here, of parts that an edit can add or remove.
func (p part) fillDerived(zero any) {
	switch zero.(type) {
	case corev1.PodSpec:
		p.fill(map[string]any{"serviceAccount": p.members["serviceAccountName"], "serviceAccountName": p.members["serviceAccount"]})
	case corev1.Container:
		p.fillPullPolicy("imagePullPolicy", "image")
	case corev1.ImageVolumeSource:
		p.fillPullPolicy("pullPolicy", "reference")
		p.fill(map[string]any{"pullPolicy": "IfNotPresent"})
	case corev1.Volume:
		if len(p.members) == 1 {
			p.fill(map[string]any{"emptyDir": map[string]any{}})
		}
	case corev1.PersistentVolumeClaimTemplate:
		p.fillBelow("spec", map[string]any{"volumeMode": "Filesystem"})
	case corev1.ISCSIVolumeSource:
		p.fill(map[string]any{"iscsiInterface": "default"})
	case corev1.ReplicationController:
		if labels := tf.Member(p.members, "spec", "template", "metadata", "labels"); labels != nil {
			p.fillBelow("metadata", map[string]any{"labels": labels})
			p.fillBelow("spec", map[string]any{"selector": labels})
		}
	case appsv1.DeploymentSpec:
		p.fillRollingUpdate("strategy", map[string]any{"maxSurge": "25%", "maxUnavailable": "25%"})
	case appsv1.DaemonSetSpec:
		p.fillRollingUpdate("updateStrategy", map[string]any{"maxSurge": 0, "maxUnavailable": 1})
	case appsv1.StatefulSetSpec:
		// Only this kind leaves rollingUpdate out when the type alone is given.
		if strategy := tf.Members(p.members["updateStrategy"]); strategy["type"] == nil || strategy["rollingUpdate"] != nil {
			p.fillRollingUpdate("updateStrategy", map[string]any{"partition": 0})
		}
	case batchv1.PodFailurePolicyOnPodConditionsPattern:
		p.fill(map[string]any{"status": "True"})
	case networkingv1.NetworkPolicySpec:
		p.fillPolicyTypes()
	case networkingv1.IngressClassParametersReference:
		p.fill(map[string]any{"scope": "Cluster"})
	case admissionv1.ServiceReference:
		p.fill(map[string]any{"port": 443})
	case rbacv1.ClusterRole:
		if p.members["aggregationRule"] != nil {
			p.compute("rules")
		}
	}
}

// fillBelow makes the member if it is unset, and leaves one that is an expression alone.
func (p part) fillBelow(name string, defaults map[string]any) {
	p.fill(map[string]any{name: map[string]any{}})
	for _, inner := range p.parts(name) {
		inner.fill(defaults)
	}
}

// isKnown reports whether the synth can tell what a member is. There is no telling if it is a token.
func (p part) isKnown(name string) bool {
	switch value := p.members[name].(type) {
	case nil, map[string]any:
		return true
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { _, isObject := item.(map[string]any); return !isObject })
	}
	return tf.IsLiteral(p.members[name])
}

// fromGiven fills a member with an expression, in whose format %s stands for the part as it was given.
func (p part) fromGiven(name, format string, args ...any) {
	if p.members[name] == nil {
		p.set(name, tf.Encode(tf.Exprf(format, append([]any{p.given + "." + tf.Expr(p.path)}, args...)...)))
		p.ReadsGiven = true
	}
}

var untaggedOrLatest = regexp.MustCompile(`^([^@]*/)?[^:@/]+$|:latest(@|$)`)

func (p part) fillPullPolicy(name, imageName string) {
	if image, _ := p.members[imageName].(string); !p.isKnown(imageName) {
		p.fromGiven(name, `length(regexall(%[3]q, %[1]s.%[2]s)) > 0 ? "Always" : "IfNotPresent"`, imageName, untaggedOrLatest)
	} else if untaggedOrLatest.MatchString(image) {
		p.fill(map[string]any{name: "Always"})
	}
}

func (p part) fillRollingUpdate(name string, defaults map[string]any) {
	p.fillBelow(name, map[string]any{"type": "RollingUpdate"})
	for _, strategy := range p.parts(name) {
		if strategy.members["type"] == "RollingUpdate" {
			strategy.fillBelow("rollingUpdate", defaults)
		}
	}
}

func (p part) fillPolicyTypes() {
	switch rules := tf.Items(p.members["egress"]); {
	case !p.isKnown("egress"):
		p.fromGiven("policyTypes", `length(%s.egress) > 0 ? ["Ingress", "Egress"] : ["Ingress"]`)
	case len(rules) > 0:
		p.fill(map[string]any{"policyTypes": []any{"Ingress", "Egress"}})
	default:
		p.fill(map[string]any{"policyTypes": []any{"Ingress"}})
	}
}
