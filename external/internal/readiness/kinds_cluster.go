package readiness

import (
	"maps"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

const admissionGroup = "admissionregistration.k8s.io"

var clusterKinds = rows{
	{"", "Node"}:          {conditions: "Ready"},
	{"", "Namespace"}:     {states: []state{{at: "phase", ready: "Active"}}},
	{"", "ResourceQuota"}: {value: "status.hard", check: quotaReady},

	{"", "PersistentVolume"}:               {states: []state{{at: "phase", ready: "Available, Bound"}}},
	{"", "PersistentVolumeClaim"}:          {states: []state{{at: "phase", ready: "Bound"}}, check: claimReady},
	{"storage.k8s.io", "VolumeAttachment"}: {value: "status.attached"},

	{"apiextensions.k8s.io", "CustomResourceDefinition"}: {conditions: "Established", failsOn: "NamesAccepted:status=False", check: namesReady},
	{"apiregistration.k8s.io", "APIService"}:             {conditions: "Available"},
	{"certificates.k8s.io", "CertificateSigningRequest"}: {value: "status.certificate", failsOn: "Denied, Failed"},
	{admissionGroup, "MutatingWebhookConfiguration"}:     {check: webhooksReady},
	{admissionGroup, "ValidatingWebhookConfiguration"}:   {check: webhooksReady},
}

// claimReady does not wait for a file system that is resized only once a pod mounts it.
func claimReady(c *Check) {
	if c.status.Get("phase").Str == "Lost" {
		c.Fail("has failed: its volume is lost")
	}
	wanted, has := c.spec.Get("resources.requests.storage"), c.status.Get("capacity.storage")
	if has.Exists() && compareQuantities(has, wanted) < 0 && len(c.conditions.own().ofType("FileSystemResizePending")) == 0 {
		c.Hold("has %s of the %s that it asks for", phrase.OneLine(has.String()), phrase.OneLine(wanted.String()))
	}
	if class := c.spec.Get("volumeAttributesClassName").Str; class != "" && class != c.status.Get("currentVolumeAttributesClassName").Str {
		c.Hold("does not have the volume attributes class %s yet", phrase.OneLine(class))
	}
}

// namesReady is for a CRD, which stays Established while its new names are being checked.
func namesReady(c *Check) {
	if !maps.Equal(settingsIn(c.spec.Get("names")), settingsIn(c.status.Get("acceptedNames"))) {
		c.Hold("does not have the names of its spec yet")
	}
}

// quotaReady compares the limits, since the server enforces those of the status.
func quotaReady(c *Check) {
	wanted, enforced := c.spec.Get("hard").Map(), c.status.Get("hard").Map()
	if !maps.EqualFunc(wanted, enforced, func(a, b gjson.Result) bool { return compareQuantities(a, b) == 0 }) {
		c.Hold("does not enforce its new limits yet")
	}
}

// compareQuantities takes one that it cannot read for zero.
func compareQuantities(a, b gjson.Result) int {
	first, _ := resource.ParseQuantity(a.String())
	second, _ := resource.ParseQuantity(b.String())
	return first.Cmp(second)
}

// webhooksReady waits for whatever injects the CA bundle, without which every call to the webhook fails.
func webhooksReady(c *Check) {
	for _, webhook := range c.object.Get("webhooks").Array() {
		if client := webhook.Get("clientConfig"); client.Get("service").Exists() && client.Get("caBundle").Str == "" {
			c.Hold("has no CA bundle for the webhook %s", phrase.OneLine(webhook.Get("name").Str))
		}
	}
}
