package promises

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// captures returns the first group of each match.
func captures(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Join(strings.Fields(match[1]), " "))
	}
	return found
}

func sorted(lists ...[]string) []string { return slices.Sorted(slices.Values(slices.Concat(lists...))) }

var severalKeys = []string{protocol.ResultNames, protocol.ResultObjects}

// onceKeys are only for a wait that happens once, since any other is checked again at every plan, and returns values.
var onceKeys = append([]string{protocol.KeyAbsent, protocol.KeyRelease, protocol.KeyTeardown}, protocol.ReleaseKeys...)

func moduleKeys() []string {
	return slices.DeleteFunc(protocol.WaitKeys(), func(key string) bool { return slices.Contains(onceKeys, key) })
}

func TestKeys(t *testing.T) {
	var lines, documented []string
	for _, firstCell := range captures(`(?m)^\| ([^|]+)`, labtest.ReadFile(t, "docs/query.md")+labtest.ReadFile(t, "docs/credentials.md")) {
		documented = append(documented, captures("`([^`]+)`", firstCell)...)
	}
	for group, keys := range map[string][]string{
		"query":  slices.Concat(protocol.WaitKeys(), protocol.FieldPrefixes(), protocol.CredentialKeys()),
		"result": append(protocol.ResultKeys(), severalKeys...),
	} {
		for _, key := range keys {
			lines = append(lines, group+" "+key)
			if strings.HasSuffix(key, ".") {
				key += "NAME"
			}
			if !slices.Contains(documented, key) {
				t.Errorf("the %s key %s has no row in the manual", group, key)
			}
		}
	}
	labtest.Promised(t, "testdata/keys.txt", lines)
}

func TestModulesHaveEveryKey(t *testing.T) {
	named := []string{"fields", "secrets", "binary_secrets", "match", "fail"}
	labtest.Equal(t, "the module's variables", declared(t, "status", "variable"),
		sorted(moduleKeys(), named, []string{"resource", "release", "after", "triggers", "allow_unknown", "cluster", "program", "provisioner"}))
	labtest.Equal(t, "the module's outputs", declared(t, "status", "output"), sorted(protocol.ResultKeys(), severalKeys, named[:3]))
	for module, query := range map[string]string{
		"status": labtest.ReadFile(t, "modules/status/main.tf"),
		"once": labtest.ReadFile(t, "modules/once/query.tf") + labtest.ReadFile(t, "modules/once/resource.tf") + labtest.ReadFile(t, "modules/once/main.tf") +
			labtest.ReadFile(t, "modules/once/connection/outputs.tf"),
	} {
		for _, key := range moduleKeys() {
			if len(captures(`\b(`+key+`) += .*\bvar\.`+key+`\b`, query)) != 1 {
				t.Errorf("%s does not pass %s on", module, key)
			}
		}
		labtest.Equal(t, "the credentials of "+module, sorted(captures(`"(\w+)"`, captures(`(?s)contains\(\[\n(.*?)\]`, query)[0])), sorted(protocol.CredentialKeys()))
	}
	labtest.Contains(t, labtest.ReadFile(t, "modules/once/main.tf"), protocol.KeyVersion)
	labtest.Contains(t, labtest.ReadFile(t, "modules/status/wait/main.tf"), protocol.KeyVersion)
}

func TestConstructsHaveEveryKey(t *testing.T) {
	labtest.SkipIfShort(t)
	stack := cdktf.NewTerraformStack(cdktf.Testing_App(nil), new("keys"))
	cluster := kube.NewCluster(stack, "cluster", &kube.ClusterProps{Program: "kubestatus"})
	kube.NewStatus(stack, "later", &kube.StatusProps{Cluster: cluster, Kind: "Node", Selector: "pool=web", FieldSelector: "spec.unschedulable=false", Wait: kube.Wait{MoveTimeout: time.Minute, Ready: true, All: true, MinCount: 2, MinAddresses: 2}}).
		SecretField("data.a")
	kube.NewStatus(stack, "bytes", &kube.StatusProps{Cluster: cluster, Kind: "Secret", Name: "store"}).BinarySecretField("data.a")
	var emitted []string
	for _, config := range []gjson.Result{everyConstruct(), gjson.Parse(*cdktf.Testing_Synth(stack, new(true)))} {
		for name, local := range config.Get("locals").Map() {
			if strings.Contains(name, "_query_") || strings.Contains(name, "_credentials_") {
				// A field's key ends in a name of its own.
				emitted = append(emitted, captures(`"(\w+\.?)[^"]*"`, local.Get("@keys").Raw)...)
			}
		}
	}
	for _, key := range protocol.Keys() {
		// The kubernetes provider, which a Cluster configures too, has no config_raw.
		if key.Name != protocol.KeyConfigRaw && !slices.Contains(onceKeys, key.Name) && !slices.Contains(emitted, key.Name) {
			t.Errorf("no construct's query has %s", key.Name)
		}
	}
}
