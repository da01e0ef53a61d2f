package protocol_test

import (
	"testing"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

func TestExceptionsAsPeopleTypeThem(t *testing.T) {
	query, err := protocol.Parse(map[string]string{" Release": "web", "EXCEPT": " widget.example.com , deploy / Web,,"})
	labtest.Must(t, err)
	for object, want := range map[[3]string]bool{
		{"example.com", "Widget", "a"}: true, {"other.com", "Widget", "a"}: false, {"apps", "Deployment", "web"}: true, {"apps", "Deployment", "db"}: false,
	} {
		labtest.Equal(t, object[1]+"."+object[0]+"/"+object[2], query.Except.Cover(kinds.Kind{Group: object[0], Name: object[1]}, object[2]), want)
	}
	for _, wrong := range []string{"/web", "Job/", "Job/ns/web", "Job web"} {
		if _, err := protocol.ParseExceptions(wrong); err == nil {
			t.Errorf("%q is taken", wrong)
		}
	}
}
