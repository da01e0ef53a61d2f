package status

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestSecretIsDecodedAndNeverShown(t *testing.T) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	secret := NewObject(fmt.Sprintf(`{"metadata": {"annotations": {"a": "aGk="}}, "data": {"password": %q, "config.json": %q, "host": %q, "key": %q, "empty": ""}}`,
		encode("hunter2 é\n"), encode(`{"user": "<me>"}`), encode("203.0.113.5:5432"), encode("hunter2\xff")))
	for keys, want := range map[string]string{
		"secret.x=data.password match.x=^hunter2":    "hunter2 é\n",
		`secret.x=data["config.json"].@fromstr.user`: "<me>",
		"secret.x=metadata.annotations.a":            "aGk=",
		"field.x=data.host":                          encode("203.0.113.5:5432"),
		"secret.x=data.password match.x=^hunter3":    "has no value at data.password that matches match.x",
		"secret.x=data.empty":                        "has no value at data.empty",
		"secret.x=data.key":                          "has a value at data.key that is not UTF-8 text, which is all that Terraform can hold",
	} {
		verdict := rulesFor(t, keys).judge(kinds.Kind{Name: "Secret"}, secret, nil)
		labtest.Equal(t, keys, verdict.Result["x"]+verdict.Reason, want)
		labtest.Lacks(t, fmt.Sprint(verdict.Seen, verdict.Hints), "hunter", encode("hunter"))
	}
	labtest.Equal(t, "an address", rulesFor(t, "address_path=data.host").judge(kinds.Kind{Name: "Secret"}, secret, nil).Result["ip"], "203.0.113.5")
}

func TestSecretInAStatusLeavesTheStatusOut(t *testing.T) {
	const status = `{"password": "hunter2"}`
	result := judge(t, widget, "secret.x=status.password", status).Result
	labtest.Equal(t, "the value and the status", []string{result["x"], result["status"]}, []string{"hunter2", "{}"})
	verdict := judge(t, widget, "secret.x=status.password fail.x=hunter", status)
	labtest.Equal(t, "the reason", verdict.Reason, "has failed: status.password is a value that is not shown, which matches fail.x")
}
