package kube_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/constructs/internal/synthtest"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

var shopDocuments = []string{
	serviceYAML,
	settingsYAML,
	"{apiVersion: v1, kind: Service, metadata: {name: web, namespace: admin}}",
	"{apiVersion: v1, kind: Namespace, metadata: {name: shop}}",
	"{apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: a}}",
	"{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}}",
	"{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: api}}",
	"{apiVersion: example.com/v1, kind: Zone, metadata: {name: a}}",
	"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: zones.example.com}, spec: {group: example.com, names: {kind: Zone}, scope: Cluster}}",
}

func newShop(stack cdktf.TerraformStack, documents []string) *kube.Manifests {
	return kube.NewManifests(stack, "app", &kube.ManifestsProps{
		Cluster: kube.NewCluster(stack, "cluster", nil), YAML: strings.Join(documents, "\n---\n"), Namespace: "shop", ClusterScoped: []string{"NodePool"},
	})
}

func TestManifestsHaveAddressesThatIgnoreOrder(t *testing.T) {
	forward, backward, reversed := synthtest.NewStack(), synthtest.NewStack(), slices.Clone(shopDocuments)
	slices.Reverse(reversed)
	newShop(forward, shopDocuments).Object("svc", "shop/web").Ip()
	newShop(backward, reversed).Object("service", "shop/web").Ip()
	output := synthtest.JSON(forward)
	labtest.Equal(t, "the output", synthtest.JSON(backward).Raw, output.Raw)
	// These are in users' state.
	labtest.Promised(t, "testdata/addresses.txt", labtest.Strings(output.Get("resource.kubernetes_manifest.@keys")))
}

func TestManifestsWaitOnlyForWhatIsUsedAndAfterAllObjects(t *testing.T) {
	stack := synthtest.NewStack()
	app := newShop(stack, shopDocuments)
	web, settings := app.Object("Service", "admin/web"), app.Object("ConfigMap", *app.Object("cm", "settings").Name())
	newData(stack, "user", app, web, settings)
	web.Ip()
	web.Hostname()
	output := synthtest.JSON(stack)
	labtest.Equal(t, "waits", output.Get("module.@keys.#").Int(), 1)
	dependsOn := func(id string) string { return output.Get("resource.terraform_data." + id + ".depends_on").Raw }
	labtest.Contains(t, output.Get("module.*.query").Str, "terraform_data.app_created_")
	labtest.Equal(t, "objects before the waits", strings.Count(dependsOn("app_created_*"), "kubernetes_manifest."), len(shopDocuments))
	labtest.Contains(t, dependsOn("app_done_*"), "module.app_Service_admin_web_wait_", "kubernetes_manifest.app_ConfigMap_")
	labtest.Contains(t, dependsOn("user"), "terraform_data.app_done_", "module.app_Service_admin_web_wait_", "kubernetes_manifest.app_ConfigMap_")
	labtest.Contains(t, output.Get("resource.kubernetes_manifest.app_ConfigMap_*.depends_on").Raw, "kubernetes_manifest.app_Namespace_shop_")
	labtest.Contains(t, synthtest.Failure(func() { settings.StatusJSON() }), "was called after the stack was synthesized")
}

func TestMistakesInManifests(t *testing.T) {
	stack := synthtest.NewStack()
	app := newShop(stack, append(slices.Clone(shopDocuments), settingsYAML))
	app.Object("Service", "web").Ip()
	app.Object("Service", "www").Resource().AddOverride(new("manifest.spec.type"), "NodePort")
	app.Object("Servcie", "web")
	cluster := kube.NewCluster(stack, "own", nil)
	for _, c := range []struct {
		id    string
		props *kube.ManifestsProps
	}{
		{"nil", nil},
		{"path", &kube.ManifestsProps{Cluster: cluster, YAML: "k8s/*.yaml"}},
		{"text", &kube.ManifestsProps{Cluster: cluster, Files: []string{"kind: Service\nmetadata: {name: web}\n"}}},
		{"empty", &kube.ManifestsProps{Cluster: cluster, YAML: "---\n# nothing\n"}},
		{"files", &kube.ManifestsProps{Cluster: cluster, Files: []string{"k8s/*.yaml"}}},
		{"name", &kube.ManifestsProps{Cluster: cluster, YAML: strings.Replace(serviceYAML, "web", "Web", 1)}},
	} {
		kube.NewManifests(stack, c.id, c.props).Object("Service", "web").Ip()
	}
	labtest.Golden(t, "testdata/manifests-mistakes.txt", synthtest.Problems(stack))
}

func TestObjectsAreCreatedInTiers(t *testing.T) {
	stack := synthtest.NewStack()
	cluster := kube.NewCluster(stack, "cluster", nil)
	secret := kube.NewSecret(stack, "db", &kube.SecretProps{Cluster: cluster, Namespace: "shop", Name: "db"})
	kube.NewManifests(stack, "app", &kube.ManifestsProps{Cluster: cluster, Namespace: "shop", DependsOn: []cdktf.ITerraformDependable{secret}, YAML: `
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: a}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`})
	output := synthtest.JSON(stack).Get("resource")
	for path, want := range map[string][]string{
		"kubernetes_manifest.app_Namespace_*":      nil,
		"kubernetes_secret_v1.db":                  {"Namespace"},
		"kubernetes_manifest.app_ServiceAccount_*": {"Namespace", "db"},
		"kubernetes_manifest.app_Deployment_*":     {"Namespace", "ServiceAccount", "db"},
		"kubernetes_manifest.app_APIService_*":     {"Deployment", "PersistentVolumeClaim", "db"},
	} {
		var got []string
		for _, address := range labtest.Strings(output.Get(path + ".depends_on")) {
			got = append(got, regexp.MustCompile(`\.(?:app_)?([A-Za-z]+)`).FindStringSubmatch(address)[1])
		}
		labtest.Equal(t, path+" exists", output.Get(path).Exists(), true)
		labtest.Equal(t, path, got, want)
	}
}

func TestOptionsAndMoves(t *testing.T) {
	build := func(scope func(cdktf.TerraformStack) constructs.Construct, id string, props kube.ManifestsProps) gjson.Result {
		stack := synthtest.NewStack()
		props.Cluster, props.Ready = kube.NewCluster(stack, "cluster", nil), true
		props.YAML = serviceYAML + "\n---\n" + settingsYAML + "\n---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {a: b}}"
		labtest.Equal(t, "Kind()", *kube.NewManifests(scope(stack), id, &props).Object("svc", "web").Kind(), "Service")
		return synthtest.JSON(stack)
	}
	top := func(stack cdktf.TerraformStack) constructs.Construct { return stack }
	team := func(stack cdktf.TerraformStack) constructs.Construct {
		return constructs.NewConstruct(stack, new("team"))
	}
	addresses := func(output gjson.Result) (all []string) {
		for resourceType, resources := range output.Get("resource").Map() {
			for name := range resources.Map() {
				all = append(all, resourceType+"."+name)
			}
		}
		return slices.Sorted(slices.Values(all))
	}
	moved := build(team, "shop", kube.ManifestsProps{MovedFrom: "store", Options: map[string]kube.ObjectOptions{" ConfigMap / settings": {Forget: true}}})
	left := slices.Sorted(slices.Values(labtest.Strings(moved.Get("[moved.#.from,removed.#.from]|@flatten"))))
	for _, earlier := range []gjson.Result{build(top, "store", kube.ManifestsProps{}), build(team, "store", kube.ManifestsProps{})} {
		labtest.Equal(t, "what is neither moved nor forgotten", slices.DeleteFunc(addresses(earlier), func(address string) bool { return slices.Contains(left, address) }), nil)
	}
	labtest.Equal(t, "spare slashes", build(top, "shop", kube.ManifestsProps{MovedFrom: "/team//store/"}).Get("moved").Raw,
		build(top, "shop", kube.ManifestsProps{MovedFrom: "team/store"}).Get("moved").Raw)
	labtest.Equal(t, "a Widget's computed fields", moved.Get("resource.kubernetes_manifest.*Widget*.computed_fields.2").Str, "spec")

	output := build(top, "shop", kube.ManifestsProps{Options: map[string]kube.ObjectOptions{"widget": {NoWait: true}, "Widget/default/a": {SeeDrift: true}}})
	labtest.Equal(t, "the Service's wait", output.Get("module.@keys.#").Int(), 1)
	labtest.Equal(t, "a Widget's attributes", labtest.Strings(output.Get("resource.kubernetes_manifest.*Widget*.@keys")), []string{"depends_on", "lifecycle", "manifest", "provider"})
}

func TestMistakesInOptionsAndSecrets(t *testing.T) {
	stack := synthtest.NewStack()
	cluster := kube.NewCluster(stack, "cluster", nil)
	kube.NewManifests(stack, "app", &kube.ManifestsProps{Cluster: cluster, YAML: serviceYAML, Options: map[string]kube.ObjectOptions{
		"Service/wbe": {}, "Service": {Skip: true}, "Service/web": {Forget: true},
	}})
	kube.NewSecret(stack, "db", &kube.SecretProps{Cluster: cluster, MovedFrom: *cdktf.Fn_Lower(new("A")), Data: map[string]string{"a b": "made-up", "c": ""}, Base64Data: map[string]string{"c": ""}})
	problems := synthtest.Problems(stack)
	labtest.Contains(t, problems, `Options["Service/wbe"]: matches none of Service default/web`, "has both Skip, which deletes it, and Forget",
		"test/db: Name: is required", "MovedFrom: must be known at synth", `Data: "a b" is not a Secret's key`, `Base64Data: "c" is in Data too`)
	labtest.Lacks(t, problems, "made-up")
}

func TestSynthWarnsOfADroppedTTL(t *testing.T) {
	stack := synthtest.NewStack()
	password := cdktf.NewTerraformVariable(stack, new("password"), &cdktf.TerraformVariableConfig{}).StringValue()
	kube.NewManifests(stack, "app", &kube.ManifestsProps{Cluster: kube.NewCluster(stack, "cluster", nil), YAML: `
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {ttlSecondsAfterFinished: 0}}
---
{apiVersion: v1, kind: Secret, metadata: {name: literal}, stringData: {a: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {a: ` + *password + `}}`})
	labtest.Equal(t, "warnings", synthtest.Warnings(stack), []string{
		"spec.ttlSecondsAfterFinished: is dropped, since every apply would run a Job again once it has been cleaned up",
	})
}
