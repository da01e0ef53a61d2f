package kinds

import (
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestRefNamesABuiltInKind(t *testing.T) {
	for _, c := range []struct{ kind, apiVersion, want string }{
		{"svc", "", "services"},
		{"SERVICES.v1", "core/v1", "services"},
		{"Event", "", "events"},
		{"ev", "events.k8s.io/v1", "events.events.k8s.io"},
		{"ingress.v1.Networking.k8s.io", "", "ingresses.networking.k8s.io"},
		{"Ingress", "extensions/v1beta1", ""},
		{"Service", "serving.knative.dev/v1", ""},
	} {
		ref, err := ParseRef(c.kind, c.apiVersion)
		labtest.Must(t, err)
		kind, _ := ref.BuiltIn()
		labtest.Equal(t, c.kind+" "+c.apiVersion, kind.Resource(), c.want)
	}
	for kind, apiVersion := range map[string]string{"widgets.example.com": "example.net/v1", "widgets.v2.example.com": "example.com/v1"} {
		if _, err := ParseRef(kind, apiVersion); err == nil {
			t.Errorf("%s is accepted with %s", kind, apiVersion)
		}
	}
}

func TestGroups(t *testing.T) {
	for group, want := range map[string]bool{"": true, "extensions": true, "rbac.authorization.k8s.io": true, GatewayGroup: false, "example.com": false} {
		labtest.Equal(t, group+" is built in", IsBuiltInGroup(group), want)
	}
	for word, want := range map[string]string{"core": "", "apps": "apps", "rbac": "rbac.authorization.k8s.io", "storagemigration": "storagemigration.k8s.io"} {
		labtest.Equal(t, word, GroupCalled(word), want)
	}
	labtest.Equal(t, "cluster-scoped", []bool{
		IsClusterScoped("", "Node"), IsClusterScoped(GatewayGroup, "GatewayClass"), IsClusterScoped("", "Pod"), IsClusterScoped("longhorn.io", "Node"),
	}, []bool{true, true, false, false})
}

func TestObjectName(t *testing.T) {
	name, err := Kind{Name: "Service"}.ObjectName("Web")
	labtest.Must(t, err)
	labtest.Equal(t, "a Service's name", name, "web")
	name, err = Kind{Group: "rbac.authorization.k8s.io", Name: "Role"}.ObjectName("My_Role")
	labtest.Must(t, err)
	labtest.Equal(t, "a Role's name", name, "My_Role")
	name, err = Kind{Name: "Event"}.ObjectName("My_Role.17a")
	labtest.Must(t, err)
	labtest.Equal(t, "an Event's name", name, "My_Role.17a")
	name, err = Kind{Group: "networking.k8s.io", Name: "IPAddress"}.ObjectName("2001:DB8::1")
	labtest.Must(t, err)
	labtest.Equal(t, "an IPAddress's name", name, "2001:db8::1")
	if _, err := (Kind{Name: "Service"}).ObjectName("my_web"); err == nil {
		t.Error("my_web is accepted")
	}
}
