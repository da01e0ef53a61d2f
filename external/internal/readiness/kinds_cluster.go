package readiness

import "github.com/kubestatus/kubestatus/internal/phrase"

const admissionGroup = "admissionregistration.k8s.io"

var clusterKinds = rows{
	{"", "Node"}:          {conditions: []string{"Ready"}},
	{"", "Namespace"}:     {states: []state{{at: "phase", ready: []string{"Active"}}}},
	{"", "ResourceQuota"}: {value: "status.hard"},

	{"", "PersistentVolume"}:               {states: []state{{at: "phase", ready: []string{"Available", "Bound"}}}},
	{"", "PersistentVolumeClaim"}:          {states: []state{{at: "phase", ready: []string{"Bound"}}}, check: failIfVolumeIsLost},
	{"storage.k8s.io", "VolumeAttachment"}: {value: "status.attached"},

	{"apiextensions.k8s.io", "CustomResourceDefinition"}: {conditions: []string{"Established"}, failsIfFalse: []string{"NamesAccepted"}},
	{"apiregistration.k8s.io", "APIService"}:             {conditions: []string{"Available"}},
	{"certificates.k8s.io", "CertificateSigningRequest"}: {value: "status.certificate", failsIfTrue: []string{"Denied", "Failed"}},
	{admissionGroup, "MutatingWebhookConfiguration"}:     {check: webhooksReady},
	{admissionGroup, "ValidatingWebhookConfiguration"}:   {check: webhooksReady},
}

func failIfVolumeIsLost(c *Check) {
	if c.status.Get("phase").Str == "Lost" {
		c.Fail("has failed: its volume is lost")
	}
}

// webhooksReady waits for whatever injects the CA bundle, without which every call to the webhook fails.
func webhooksReady(c *Check) {
	for _, webhook := range c.object.Get("webhooks").Array() {
		if client := webhook.Get("clientConfig"); client.Get("service").Exists() && client.Get("caBundle").Str == "" {
			c.Hold("has no CA bundle for the webhook %s", phrase.OneLine(webhook.Get("name").Str))
		}
	}
}
