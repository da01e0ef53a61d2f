package plan_test

import (
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/plan"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

func TestSlipsAreToldFromUnrelatedAttributes(t *testing.T) {
	for typed, want := range map[string]string{
		"context": "config_context", "kubeConfig": "config_path", "configContext": "config_context", "config_contxt": "config_context",
		"Host": "host", "tokn": "token", "endpoint": "host", "cluster_ca_certficate": "cluster_ca_certificate", "exec.arg": "exec.args",
		"name": "", "port": "", "region": "", "id": "", "cluster_name": "", "namespace": "", "client_id": "", "client_secret": "",
		"ignore_annotations": "", "exec.note": "",
	} {
		labtest.Equal(t, typed, plan.MeantAttribute(typed, append(protocol.CredentialKeys(), "exec.args", "exec.env")), want)
	}
}
