package protocol

import (
	"encoding/json"
	"strings"

	"github.com/kubestatus/kubestatus/internal/spelling"
)

// Credentials holds the credential keys that a query sets, if only to "". Printing it shows none of their values.
type Credentials map[string]string

// String hides the values.
func (Credentials) String() string { return "(credentials)" }

// GoString hides the values.
func (c Credentials) GoString() string { return c.String() }

// Exec is a credential plugin: the kubernetes provider's exec block, and the JSON of the exec key.
type Exec struct {
	// APIVersion is client.authentication.k8s.io/v1beta1 or client.authentication.k8s.io/v1.
	APIVersion string            `json:"api_version"`
	Command    string            `json:"command"`
	Args       []string          `json:"args,omitempty"`
	Env        map[string]string `json:"env,omitempty"`
}

// Exec returns the credential plugin, or nil when there is none.
func (c Credentials) Exec() (*Exec, error) {
	if c[KeyExec] == "" || c[KeyExec] == "null" {
		return nil, nil
	}
	malformed := &Error{KeyExec, `must be JSON such as {"api_version": "client.authentication.k8s.io/v1beta1", ` +
		`"command": "aws", "args": ["eks", "get-token"], "env": {"AWS_PROFILE": "prod"}}`}
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(c[KeyExec]), &members) != nil {
		return nil, malformed
	}
	exec := &Exec{}
	targets := map[string]any{"apiversion": &exec.APIVersion, "command": &exec.Command, "args": &exec.Args, "env": &exec.Env}
	for name, raw := range members {
		if target := targets[spelling.Fold(name)]; target == nil || json.Unmarshal(raw, target) != nil {
			return nil, malformed
		}
	}
	exec.APIVersion, exec.Command = trim(exec.APIVersion), trim(exec.Command)
	if exec.APIVersion == "" || exec.Command == "" {
		return nil, &Error{KeyExec, "needs both api_version, such as client.authentication.k8s.io/v1beta1, and command"}
	}
	return exec, nil
}

// addTo checks a credential without quoting it.
func (v value) addTo(credentials Credentials) {
	if _, given := v.parser.values[v.key]; !given {
		return
	}
	if credentials[v.key] = v.text; v.text == "" {
		return
	}
	switch v.key {
	case KeyInsecure:
		if _, err := ParseBool(v.text); err != nil {
			v.refuse("is not true or false")
		}
	case KeyConfigRaw:
		if credentials[KeyConfigPath]+credentials[KeyConfigPaths] != "" {
			v.refuse("stands in place of config_path and config_paths; set only one of them")
		}
	case KeyToken:
		if strings.ContainsAny(v.text, "\r\n") {
			v.refuse("has a line break in it")
		}
	case KeyExec:
		if _, err := credentials.Exec(); err != nil {
			v.parser.problems = append(v.parser.problems, err)
		}
	}
}
