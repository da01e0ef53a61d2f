package blocks

import (
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

func TestSlipsAreToldFromUnrelatedAttributes(t *testing.T) {
	for typed, want := range map[string]string{
		"context": "config_context", "kubeConfig": "config_path", "configContext": "config_context", "config_contxt": "config_context",
		"Host": "host", "tokn": "token", "endpoint": "host", "cluster_ca_certficate": "cluster_ca_certificate", "exec.arg": "exec.args",
		"name": "", "port": "", "region": "", "id": "", "cluster_name": "", "namespace": "", "client_id": "", "client_secret": "",
		"ignore_annotations": "", "exec.note": "",
	} {
		labtest.Equal(t, typed, meantAttribute(typed, append(protocol.CredentialKeys(), "exec.args", "exec.env")), want)
	}
}

func TestClusterBecomesTheQuerysKeys(t *testing.T) {
	query := map[string]string{"token": "ephemeral"}
	labtest.Must(t, addCluster(query, `{"token": "stored", "host": null, "username": "", "insecure": true, "config_paths": ["a"], "region": null,
		"exec": {"api_version": "v", "command": "c", "args": [1], "env": null, "interactive_mode": "Never"}}`))
	labtest.Equal(t, "the query", query, map[string]string{
		"token": "ephemeral", "username": "", "insecure": "true", "config_paths": "a", "exec": `{"api_version":"v","command":"c","args":["1"]}`,
	})
	labtest.Contains(t, addCluster(query, `{"context": null, "exec": {"arg": []}, "host": ["a"]}`).Error(),
		"did you mean config_context?", "did you mean exec.args?", "host must be a string")
}
