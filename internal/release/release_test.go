package release_test

import (
	"testing"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/release"
)

func TestExceptionsAsPeopleTypeThem(t *testing.T) {
	except := release.QueryOf(map[string]string{" Release": "web", "EXCEPT": " widget.example.com , deploy / Web,,"}).Except
	for object, want := range map[[3]string]bool{
		{"example.com", "Widget", "a"}: true, {"other.com", "Widget", "a"}: false, {"apps", "Deployment", "web"}: true, {"apps", "Deployment", "db"}: false,
	} {
		labtest.Equal(t, object[1]+"."+object[0]+"/"+object[2], except.Cover(kinds.Kind{Group: object[0], Name: object[1]}, object[2]), want)
	}
	labtest.Equal(t, "a query with no release", release.QueryOf(map[string]string{"release": " ", "kind": "Job"}) == nil, true)
	for _, wrong := range []string{"/web", "Job/", "Job/ns/web", "Job web"} {
		if _, err := release.ParseExceptions(wrong); err == nil {
			t.Errorf("%q is taken", wrong)
		}
	}
}
