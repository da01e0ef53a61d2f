package protocol

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func read(text string) (*Query, error) {
	values, err := Decode(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return Parse(values)
}

func TestDefaults(t *testing.T) {
	got, err := read(`{"kind": "Service", "name": "web"}`)
	want := &Query{
		Kind: "Service", Name: "web", Namespace: "default", Scope: ScopeAuto, CheckGeneration: true, Timeout: 10 * time.Minute, MoveTimeout: time.Minute,
		Credentials: Credentials{},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestQueryTypedByHandEqualsTheCleanOne(t *testing.T) {
	const clean = `{"kind":"Service","api_version":"v1","name":"web","namespace":"prod","address":"ipv4,ipv6","timeout":"90s",` +
		`"resolve":"true","condition":"Ready=True","field.myURL":"status.url"}`
	want, err := read(clean)
	if err != nil {
		t.Fatal(err)
	}
	var wide bytes.Buffer
	if err := binary.Write(&wide, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+clean))); err != nil {
		t.Fatal(err)
	}
	for name, typed := range map[string]string{
		"byte order mark and CRLF": "\uFEFF" + strings.ReplaceAll(clean, `","`, "\",\r\n\"") + "\r\n",
		"UTF-16":                   wide.String(),
		"cases, spaces and types": `{"Kind":" Service ","apiVersion":"V1","NAME":"web\u00a0","namespace":"Prod","address":" IPv4 , ipv6,","timeout":90,` +
			`"resolve":true,"condition":" Ready ","Field. myURL":" status.url","selector":"","settle":null}`,
		"a spaced duration": strings.Replace(clean, "90s", "1 M 30 s", 1),
	} {
		if got, err := read(typed); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestExpressionsAndPasswordsKeepTheirSpaces(t *testing.T) {
	q, err := read(`{"kind":"a","name":"b","field.x":"c","match.x":" y ","password":" p "}`)
	if err != nil || q.Fields[0].Match.String() != " y " || q.Credentials[KeyPassword] != " p " {
		t.Errorf("got %+v, %v", q, err)
	}
}

func TestWrongValues(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"namspace", "x", "namspace: is not a query key; did you mean namespace?"},
		{"kubeconfig", "x", "did you mean config_path?"},
		{"fields.url", "x", "did you mean field.url?"},
		{"zzzzzzzz", "x", "the keys are kind,"},
		{"Name", "other", "name: is given twice"},
		{"kind", "", "kind: is required"},
		{"kind", "../secrets", "is not a kind"},
		{"api_version", "a/b/c", "is not v1 or group/version"},
		{"api_version", "networking.k8s.io", "is not v1 or group/version"},
		{"namespace", "a/../b", "is not a namespace"},
		{"name", "", "name or selector is required"},
		{"name", "..", "is not an object's name"},
		{"name", "a\nb", "is not an object's name"},
		{"name", "svc/web", "is not an object's name"},
		{"name", "my_web", "no Service can be called"},
		{"selector", "a=b", "not both"},
		{"selector", "a: b", "is not a label selector"},
		{"field.x", "status..x", "is not a path"},
		{"address_path", "status.0.load_balancer.0.ingress", "in the object it is status.loadBalancer.ingress"},
		{"address", "v4", "ipv4"},
		{"address", "ip,none", "none cannot be combined"},
		{"all", "true", "name: is for one object"},
		{"min_count", "0", "is not a whole number from 1 to 10000"},
		{"min_addresses", "1.5", "is not a whole number"},
		{"namespace", "*", "needs a selector or all"},
		{"absent", "true", "cannot also wait"},
		{"secret.url", "data.url", "is also a secret"},
		{"scope", "world", "public"},
		{"timeout", "soon", `"soon" is not a duration`},
		{"timeout", "-1s", "is not a duration"},
		{"timeout", "NaN", "is not a duration"},
		{"timeout", "1 30s", "is not a duration"},
		{"resolve", "maybe", "is not true or false"},
		{"resolver", "192.0.2.53", "needs resolve"},
		{"probe", "ftp://{address}", "is not a URL"},
		{"probe", "tcp://{address}", "needs a port"},
		{"probe_host", "a.example.com", "needs probe"},
		{"condition", "Ready=Ture", "is not one of True, False, Unknown"},
		{"condition", "Ready!=True", "is not a condition"},
		{"field.x", "status.x[0", "without its partner"},
		{"field.x", strings.Repeat("a", MaxPathBytes+1), "4 KiB"},
		{"match.x", "y", "needs field.x"},
		{"fail.x", "y", "needs field.x"},
		{"match.url", "(", "is not an RE2 regular expression"},
		{"match.url", strings.Repeat("a{1000}", 500), "4 KiB"},
		{"exec", `{"command": "aws"}`, "needs both api_version"},
		{"exec", `{"comand": "aws"}`, "must be JSON such as"},
	} {
		values := map[string]string{"kind": "Service", "name": "web", "field.url": "status.url"}
		values[c.key] = c.value
		if _, err := Parse(values); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s = %.40q: got %v, want %q", c.key, c.value, err, c.want)
		}
	}
}

func TestWrongDocuments(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "one JSON object",
		"kind: Service":               "one JSON object",
		`["kind"]`:                    "one JSON object",
		"{\n\"kind\": \"a\",\n}":      "line 3",
		`{"kind": "a"} {"kind": "b"}`: "one JSON object",
		`{"kind": "a", "kind": "b"}`:  "given twice",
		`{"address": ["ip"]}`:         "address: must be a string",
		"{\"name\": \"caf\xe9\"}":     "UTF-8",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

type endless struct{ read int }

func (e *endless) Read(buffer []byte) (int, error) {
	e.read += len(buffer)
	return len(buffer), nil
}

func TestLimits(t *testing.T) {
	input := &endless{}
	if _, err := Decode(io.MultiReader(strings.NewReader("{"), input)); err == nil || !strings.Contains(err.Error(), "1 MiB") || input.read > MaxQueryBytes {
		t.Errorf("got %v after %d bytes", err, input.read)
	}
	values := map[string]string{"kind": "a", "name": "b"}
	for i := range MaxFields {
		values[fmt.Sprint("field.", i)] = "c"
	}
	if _, err := Parse(values); err != nil {
		t.Error(err)
	}
	values["field.more"] = "c"
	if _, err := Parse(values); err == nil || !strings.Contains(err.Error(), "256") {
		t.Errorf("got %v", err)
	}
}

func TestNoSecretIsPrinted(t *testing.T) {
	for _, members := range []string{
		`"token": "hunter2\nx"`, `"token": ["hunter2"]`, `"tokn": "hunter2"`, `"exec": "hunter2"`, `"probe": "ftp://u:hunter2@a"`,
		`"secret.x": "a", "match.x": "(hunter2"`, `"secret.x": "a", "fail.x": "[hunter2"`, `"secret.x": "a", "match.y": "hunter2"`,
		`"token": "hunter2", "Token": "other"`, `"token": "hunter2`, `"token": "hunter2"`,
	} {
		q, err := read(`{"kind": "a", "name": "b", ` + members + `}`)
		if printed := fmt.Sprintf("%v %+v %#v", err, q, q); strings.Contains(printed, "hunter2") {
			t.Errorf("%s: %s", members, printed)
		}
	}
}

func FuzzQuery(f *testing.F) {
	f.Add(`{"kind":"Service","name":"web","timeout":"1 m","address":"ip","condition":"a=true"}`)
	f.Add(`{"kind":"a.v1.b","selector":"a","field.x":"a[\"b\"]","match.x":"a{2}","probe":"tcp://{address}:1","exec":{"command":"a"}}`)
	f.Add("\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, text string) {
		values, err := Decode(strings.NewReader(text))
		var q *Query
		if given := maps.Clone(values); err == nil {
			if q, err = Parse(values); !maps.Equal(given, values) {
				t.Error("Parse changed its argument")
			}
		}
		if _, ok := errors.AsType[*Error](err); err != nil && !ok {
			t.Errorf("%v is not an *Error", err)
		}
		if err == nil && (strings.ContainsAny(q.Kind+q.Namespace+q.Name, "/%") || q.Timeout < 0 || (q.Name == "") == (q.Selector == "" && !q.All)) {
			t.Errorf("accepted %+v", q)
		}
	})
}
