package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// clusterScoped lists the kinds of Kubernetes that have no namespace.
var clusterScoped = []string{
	"APIService", "CSIDriver", "CSINode", "CertificateSigningRequest", "ClusterRole", "ClusterRoleBinding",
	"CustomResourceDefinition", "DeviceClass", "FlowSchema", "GatewayClass", "IPAddress", "IngressClass",
	"MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume", "PriorityClass",
	"PriorityLevelConfiguration", "ResourceSlice", "RuntimeClass", "ServiceCIDR", "StorageClass",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	"VolumeAttachment", "VolumeAttributesClass",
}

// Place sets metadata.namespace, which kubernetes_manifest demands of a namespaced kind and refuses on any other.
// A wrong guess about a custom kind fails the plan with the provider's own clear message.
func (o Object) Place(namespace string, saidClusterScoped bool) error {
	metadata, _ := o["metadata"].(map[string]any)
	kind, own := o.Text("kind"), o.Text("metadata", "namespace")
	group, _, _ := strings.Cut(o.Text("apiVersion"), "/")
	ofKubernetes := group == "v1" || strings.HasSuffix(group, ".k8s.io")
	soundsClusterScoped := kind != "Cluster" && strings.HasPrefix(kind, "Cluster") || strings.HasSuffix(kind, "Class")
	switch {
	case saidClusterScoped, ofKubernetes && slices.Contains(clusterScoped, kind), own+namespace == "" && soundsClusterScoped:
		delete(metadata, "namespace")
	case own != "" && namespace != "" && own != namespace && !tf.HasToken(own+namespace):
		return fmt.Errorf("is %s, but the manifest says %s", namespace, own)
	default:
		metadata["namespace"] = tf.MapText(cmp.Or(own, namespace, "default"), func(text string, _ bool) string { return strings.ToLower(text) })
	}
	return nil
}
