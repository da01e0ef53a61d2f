package blocks

import (
	"encoding/base64"
	"maps"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// keysOf lists the keys of the values that the blocks pass on.
func keysOf(rules *status.Rules) []string {
	return slices.Concat(protocol.ResultKeys(), []string{protocol.ResultNames, protocol.ResultObjects}, lists.Map(rules.Fields, rules.ResultKey))
}

// outputsOf spells a result, or a part of one, as the blocks take it.
func outputsOf(rules *status.Rules, result map[string]string) map[string]string {
	outputs := map[string]string{}
	if !rules.All {
		outputs[protocol.ResultNames], outputs[protocol.ResultObjects] = "null", "null"
	}
	maps.Copy(outputs, result)
	// Null fails where an empty list would empty a record or open a firewall. A list that was asked for has an entry,
	// unless the question was for one sort or another.
	mayBeEmpty := map[string]bool{}
	if slices.Contains(rules.Addresses, protocol.AddressIPv4OrHostname) {
		mayBeEmpty = map[string]bool{protocol.ResultIPv4s: true, protocol.ResultHostnames: true}
	}
	for _, key := range status.AddressKeys() {
		if outputs[key] == "[]" && !mayBeEmpty[key] {
			outputs[key] = "null"
		}
	}
	for _, field := range rules.Fields {
		if secret, isThere := result[rules.ResultKey(field)]; field.Secret && isThere {
			outputs[rules.ResultKey(field)] = encodeSecret(secret)
		}
	}
	return outputs
}

// encodeSecret is the reverse of Terraform's textdecodebase64 with protocol.SecretEncoding.
func encodeSecret(text string) string {
	units, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text))
	return base64.StdEncoding.EncodeToString(units)
}
