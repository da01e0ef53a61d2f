package status

import "github.com/kubestatus/kubestatus/external/internal/phrase"

const admissionGroup = "admissionregistration.k8s.io"

var clusterKinds = kindRows{
	{"", "Node"}:          {ready: conditionsTrue("Ready")},
	{"", "Namespace"}:     {ready: phaseIs("Active"), describeDeletion: (*judgement).seeTroubles},
	{"", "Secret"}:        {isSecret: true},
	{"", "ResourceQuota"}: {ready: valueAt("status.hard")},

	{"", "PersistentVolume"}:               {ready: phaseIs("Available", "Bound")},
	{"", "PersistentVolumeClaim"}:          {ready: claimReady},
	{"storage.k8s.io", "VolumeAttachment"}: {ready: valueAt("status.attached")},

	{"apiextensions.k8s.io", "CustomResourceDefinition"}: {ready: definitionReady},
	{"apiregistration.k8s.io", "APIService"}:             {ready: conditionsTrue("Available")},
	{"certificates.k8s.io", "CertificateSigningRequest"}: {ready: signingRequestReady},
	{admissionGroup, "MutatingWebhookConfiguration"}:     {ready: webhooksReady},
	{admissionGroup, "ValidatingWebhookConfiguration"}:   {ready: webhooksReady},
}

func claimReady(j *judgement) {
	if j.status.Get("phase").Str == "Lost" {
		j.fail("has failed: its volume is lost")
	}
	phaseIs("Bound")(j)
}

func definitionReady(j *judgement) {
	j.failIf("NamesAccepted", "False")
	conditionsTrue("Established")(j)
}

func signingRequestReady(j *judgement) {
	j.failIf("Denied", "True")
	j.failIf("Failed", "True")
	valueAt("status.certificate")(j)
}

// webhooksReady waits for whatever injects the CA bundle, without which every call to the webhook fails.
func webhooksReady(j *judgement) {
	for _, webhook := range j.object.JSON.Get("webhooks").Array() {
		if client := webhook.Get("clientConfig"); client.Get("service").Exists() && client.Get("caBundle").Str == "" {
			j.hold("has no CA bundle for the webhook %s", phrase.OneLine(webhook.Get("name").Str))
		}
	}
}
