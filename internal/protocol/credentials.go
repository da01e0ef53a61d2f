package protocol

import (
	"cmp"
	"encoding/json"
	"maps"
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

// credentials checks them without quoting any.
func (p *parser) credentials() Credentials {
	c := Credentials(maps.Clone(p.values))
	maps.DeleteFunc(c, func(key, _ string) bool { return KeyCalled(key).Type != TypeCredential })
	if strings.ContainsAny(c[KeyToken], "\r\n") {
		p.refuse(KeyToken, "has a line break in it")
	}
	if _, err := ParseBool(cmp.Or(c[KeyInsecure], "false")); err != nil {
		p.refuse(KeyInsecure, "is not true or false")
	}
	if c[KeyConfigRaw] != "" && c[KeyConfigPath]+c[KeyConfigPaths] != "" {
		p.refuse(KeyConfigRaw, "stands in place of config_path and config_paths; set only one of them")
	}
	if _, err := c.Exec(); err != nil {
		p.problems = append(p.problems, err)
	}
	return c
}
