package schema

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestTableOfKindsAgreesWithTheSchemas(t *testing.T) {
	waitsWithoutStatus := []string{"Endpoints", "EndpointSlice", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}
	readyDespiteStatus := []string{"CronJob", "ValidatingAdmissionPolicy", "FlowSchema", "PriorityLevelConfiguration"}
	for _, kind := range kinds.BuiltIn() {
		known, _ := BuiltIn(kind)
		labtest.Equal(t, kind.Resource()+" are ready at once", kind.IsReadyAtOnce(),
			known.RulesOutStatus() && !slices.Contains(waitsWithoutStatus, kind.Name) || slices.Contains(readyDespiteStatus, kind.Name))

		typeAt := func(path string) string {
			typeName := rootName(kind)
			for member := range strings.SplitSeq(path, ".") {
				typeName = known.fields(typeName).Get(member).Str
			}
			return typeName
		}
		var template string
		for _, path := range []string{"template", "spec.template", "spec.jobTemplate.spec.template"} {
			if typeAt(path+".spec.containers") != "" {
				template = path
			}
		}
		labtest.Equal(t, "the pod template of "+kind.Resource(), kind.PodTemplatePath(), template)
		labtest.Equal(t, kind.Resource()+" have a list of addresses", strings.HasPrefix(typeAt(kind.AddressPath()), listOf), kind.HasAddresses())
	}
}

func TestServerRefusesWhatANameRuleDoes(t *testing.T) {
	server := labtest.NewSpaceIn(t, labtest.NewLab(t))
	for _, kind := range kinds.BuiltIn() {
		if kind.NameRule() == kinds.AnyName {
			continue
		}
		path := lab.Kind{APIVersion: kind.APIVersion(), Plural: kind.Plural}.Collection(server.Name)
		if !kind.Namespaced {
			path = strings.Replace(path, "/namespaces/"+server.Name, "", 1)
		}
		names := []string{"Web", "my_web"}
		if kind.NameRule() == kinds.LabelName {
			names = append(names, "web.shop")
		}
		for _, name := range names {
			_, err := server.Lab.Call(http.MethodPost, path+"?dryRun=All", map[string]any{"metadata": map[string]any{"name": name}})
			if !strings.Contains(fmt.Sprint(err), "metadata.name: Invalid value") {
				t.Errorf("%s/%s: got %v", kind.Resource(), name, err)
			}
		}
	}
	// The rest of the core group has a rule.
	server.Call(http.MethodPost, "/api/v1/namespaces/"+server.Name+"/events", map[string]any{
		"metadata": map[string]any{"name": "My_Event"}, "involvedObject": map[string]any{"namespace": server.Name},
	})
}
