package manifest

import (
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func named(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func names(found []Found, err error) string {
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, each := range found {
		all = append(all, each.Text("kind")+" "+each.Text("metadata", "name"))
	}
	return strings.Join(all, ", ")
}

func TestEveryObjectOfATextIsFound(t *testing.T) {
	const a, b = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}`, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}}`
	indented := func(text, margin string) string { return margin + strings.ReplaceAll(text, "\n", "\n"+margin) }
	for name, text := range map[string]string{
		"empty documents":     "---\n# Source: empty.yaml\n---\n\n---\n" + named("a") + "--- # b\n" + named("b") + "---\n",
		"CRLF and a mark":     "\uFEFF" + strings.ReplaceAll(named("a")+"---\n"+named("b"), "\n", "\r\n"),
		"an end marker":       named("a") + "...\n" + named("b"),
		"a List":              "{apiVersion: v1, kind: List, items: [" + a + ", " + b + "]}",
		"an empty List":       a + "\n---\n{apiVersion: v1, kind: List, items: null}\n---\n" + b,
		"a list from the API": "{apiVersion: v1, kind: ConfigMapList, items: [{metadata: {name: a}}, {metadata: {name: b}}]}",
		"JSON from jq":        a + "\n" + strings.Replace(b, "}}", `}, "data": {"a": "\ud83d\ude00"}}`, 1) + "\n",
		"a Go raw string":     "\n" + indented(named("a")+"---\n"+named("b"), "\t\t"),
		"one is indented":     indented(named("a"), "  ") + "\n---\n" + named("b"),
	} {
		labtest.Equal(t, name, names(ReadAll(nil, text)), "ConfigMap a, ConfigMap b")
	}
}

func TestAMistakeInATextSaysWhereItIs(t *testing.T) {
	for text, want := range map[string]string{
		named("a") + named("b"):                                              "YAML: cannot be read: one document has kind twice",
		named("a") + "---\n" + named("[b"):                                   "YAML: cannot be read: line 9",
		named("a") + "---\nreplicas: 3\n":                                    "YAML, document 2: needs a string at apiVersion and kind and metadata.name",
		"{apiVersion: v1, kind: List, items: [a]}":                           "YAML, item 1: is not an object",
		"{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}": "is for kustomize",
	} {
		labtest.Contains(t, names(ReadAll(nil, text)), want)
	}
}

func TestNoObjectOfATextIsDropped(t *testing.T) {
	for _, object := range []string{`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}`, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"} {
		for _, between := range []string{"\n# and\n", ",\n", "}\n---\n", "]\n", " x "} {
			labtest.Contains(t, names(ReadAll(nil, object+between+object)), "YAML: cannot be read")
		}
	}
}

func TestFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, content := range map[string]string{
		"k8s/a.yaml": named("a"), "k8s/b.yml": named("b"), "k8s/empty.yaml": "", "k8s/.#a.yaml": "junk", "k8s/README.md": "# Hello", "k8s/[c]/c.yaml": named("c"),
	} {
		labtest.WriteFile(t, ".", path, content)
	}
	for patterns, want := range map[string]string{
		"k8s/*.yaml":             "ConfigMap a",
		"k8s":                    "ConfigMap a, ConfigMap b",
		"./k8s/b.yml k8s/*.y*ml": "ConfigMap b, ConfigMap a",
		"k8s/[c]/c.yaml":         "ConfigMap c",
		"k8s k8s/*.json":         `Files: "k8s/*.json" matches no file; a relative path is taken from the folder in which the synth runs`,
		"k8s/**/*.yaml":          "Files: k8s/**/*.yaml: ** is not supported; give a pattern for each level, as in k8s/*.yaml and k8s/*/*.yaml",
	} {
		labtest.Equal(t, patterns, names(ReadAll(strings.Fields(patterns), "")), want)
	}
}

func TestLooksLikePath(t *testing.T) {
	for text, want := range map[string]bool{
		"web.yaml": true, " ./k8s/web\n": true, `C:\k8s\web.YML`: true, "k8s/*.json": true,
		"": false, "apiVersion: apps/v1": false, "# web.yaml": false, named("a.yaml"): false, `{"apiVersion":"apps/v1"}`: false,
	} {
		labtest.Equal(t, text, LooksLikePath(text), want)
	}
}
