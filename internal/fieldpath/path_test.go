package fieldpath

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/kubestatus/kubestatus/internal/lab/property"
)

const sample = `{
	"metadata": {"annotations": {"a.b/c": "{\"zones\":[\"x\"]}"}},
	"status": {
		"items": [{"k": "a", "v": 1, "tags": ["t"]}, {"v": 9007199254740993, "k": "b"}, {"k": "b", "v": "three"}],
		"one": [{"k": "a"}], "blanks": [{"k": ""}], "byNumber": {"0": "zero"}, "#": "hash",
		"no": false, "zero": 0, "float": 1.50, "html": ["\u003ca\u003e"], "null": null, "blank": "", "list": [ ], "object": { }
	}
}`

func readText(t testing.TB, document, text string) string {
	t.Helper()
	path, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	value, mismatch := path.Read(gjson.Parse(document))
	if mismatch != nil {
		return mismatch.String()
	}
	return Text(value)
}

func TestRead(t *testing.T) {
	for want, paths := range map[string][]string{
		"9007199254740993": {
			"status.items[1].v", "status.items.1.v", "{.status.items[1].v}", ".status.items[-2].v", "$.status.items[1]['v']",
			`status["items"][ 1 ].v`, `{ .status.items[?(@.v>1)].v }`, "status.items|1|v",
		},
		"1":                              {`.status.items[?(@.k=="a")].v`, `status.items[?(@.k=='a')].v`, `status.items.#(k=="a").v`, "status.one.#"},
		`[9007199254740993,"three"]`:     {`.status.items[?(@.k=="b")].v`, `status.items.#(k=="b").v`, "{.status.items[1:].v}", ".status.items[1,2].v"},
		`["a"]`:                          {"status.one[*].k", "{.status.one[*].k}", "status.one.#.k", "status.one.*.k", `status.one.#(k=="a")#.k`},
		`["t"]`:                          {"status.items[*].tags[0]", "{.status.items[*].tags[0]}", "status.items.#.tags.0", "$..tags"},
		`{"k":"b","v":9007199254740993}`: {"status.items[1]", "{.status.items[1]}"},
		`{"zones":["x"]}`: {
			`metadata.annotations["a.b/c"]`, `{.metadata.annotations.a\.b/c}`, `.metadata.annotations['a\.b/c']`, `metadata.annotations.a\.b/c`,
			`metadata.annotations.a*`,
		},
		"x":       {`metadata.annotations["a.b/c"].@fromstr.zones.0`},
		"a":       {"status.items.#.k|0"},
		"zero":    {"status.byNumber.0", `status.byNumber["0"]`},
		"hash":    {`status["#"]`, ".status.#"},
		"false":   {"status.no"},
		"0":       {"status.zero"},
		"1.50":    {"status.float"},
		`["<a>"]`: {"status.html"},
		"": {
			"status.null", "status.blank", "status.list", "status.object", "status.missing.deeper", "status.items[3]", "{.status.items[3].k}",
			"status.items.3", "status.items[*].none", "status.items.#.none", "{.status.list[*]}", `status.items.#(k=="z").v`, `status.items.#(k=="a.[@@@@")`, `.status.items[?(@.k=="../../..")]`,
			`.status.items[?(@.k=="z")]`, "status.blanks[*].k", "status.no.deeper", "status.no[0]", "{.status.items[7:9]}",
		},
		"status.items is a list; did you mean status.items[0].k?": {"status.items.k", "{.status.items.k}"},
	} {
		for _, path := range paths {
			if got := readText(t, sample, path); got != want {
				t.Errorf("%s: got %s, want %s", path, got, want)
			}
		}
	}
}

func TestWrongPaths(t *testing.T) {
	const meant = "in the object it is status.loadBalancer.ingress[0].ip"
	for path, want := range map[string]string{
		"status.x[0": "without its partner", "status..x": "a name is missing", "status.": "a name is missing", "{}": "names no field",
		"status[x]": "is not an index", "status[0]x": "a dot is missing", "status.a b": "out of place", "{.a}:{.b}": "one {expression}",
		"a.@nope": "not a gjson modifier", "a.#()": "no condition", "a.#(k=='a')": "double quotes", `.a[?(@.k="a")]`: "not a comparison",
		".a[?(@.k==Ready)]": "needs quotes", "{.status.phase}=Running": "one {expression}",
		`a.#([@this,@this].[@this,@this]=="x")`: "cannot hold a multipath", `a.#(b(=".|[*,*]"))`: "cannot hold a multipath",
		"a.#(@tostr.@tostr.@tostr.@tostr==1)": "at most 3 modifiers", "$..a..a..a": "at most 2 times", ".a[?(@..a..a..a)]": "at most 2 times",
		"load_balancer_ingress.0.ip": meant, "status.0.load_balancer.0.ingress.0.ip": meant, "status[0].load_balancer[0].ingress[0].ip": meant,
		"spec.0.cluster_ip": "it is spec.clusterIP", "metadata[0].labels.my_label": "it is metadata.labels.my_label",
	} {
		if _, err := Parse(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestSpellingsAgree(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "B", "x.y/z", "with-dash", "7up"})
	property.Check(t, func(rt *rapid.T) {
		want := rapid.SampledFrom([]any{"text", 9007199254740993, false, map[string]any{"k": []any{1}}}).Draw(rt, "value")
		document := want
		var provider, kubectl, dotted string
		for range rapid.IntRange(0, 5).Draw(rt, "depth") {
			name := names.Draw(rt, "name")
			document = map[string]any{name: document, "other": 1}
			provider = "[" + strconv.Quote(name) + "]" + provider
			kubectl = "." + strings.ReplaceAll(name, ".", `\.`) + kubectl
			dotted = "." + gjson.Escape(name) + dotted
			if index := rapid.IntRange(-1, 2).Draw(rt, "index"); index >= 0 {
				document = append(make([]any, index), document)
				provider, kubectl, dotted = fmt.Sprintf("[%d]%s", index, provider), fmt.Sprintf("[%d]%s", index, kubectl), fmt.Sprintf(".%d%s", index, dotted)
			}
		}
		text, _ := json.Marshal(map[string]any{"root": document})
		wantJSON, _ := json.Marshal(want)
		// Each library, asked alone, must agree too.
		results := []string{Text(gjson.GetBytes(text, "root"+dotted)), Text(newFinder("{.root" + kubectl + "}").find(string(text))[0])}
		for _, path := range []string{"root" + provider, "{.root" + kubectl + "}", "root" + dotted} {
			results = append(results, readText(t, string(text), path))
		}
		for _, got := range results {
			if got != strings.Trim(string(wantJSON), `"`) {
				rt.Fatalf("root%s in %s: got %q", provider, text, results)
			}
		}
	})
}

func FuzzPath(f *testing.F) {
	for _, seed := range []string{`status.items[*].tags[0]`, `{.status.items[?(@.k=="b")].v}`, `status.items.#(v>1)#.k|@reverse`, `$..k`, `a["b\"c"].d\.e`, ".status.items[0:2:1]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := Parse(text)
		if err != nil {
			return
		}
		if value, _ := path.Read(gjson.Parse(sample)); value.Exists() && (Text(value) == "" || !gjson.Valid(value.Raw)) {
			t.Errorf("%s gave %q", text, value.Raw)
		}
	})
}
