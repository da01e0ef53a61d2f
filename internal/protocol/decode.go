package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/spelling"
)

// maxKeys leaves room for every field's three keys and all the others.
const maxKeys = 4 * MaxFields

// Decode reads a JSON object as the strings that Parse takes. It reads no further than MaxQueryBytes.
// Numbers and booleans become their text and null becomes "", but a credential that is null is left out, since ""
// means something there. An error never quotes a value.
func Decode(r io.Reader) (map[string]string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxQueryBytes+1))
	if err != nil {
		return nil, &Error{Problem: "it cannot be read: " + err.Error()}
	}
	if len(data) > MaxQueryBytes {
		return nil, &Error{Problem: "it is larger than the limit of 1 MiB"}
	}
	// Windows PowerShell writes UTF-16.
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil || !utf8.Valid(data) {
		return nil, &Error{Problem: "it is not JSON in UTF-8: save it in that encoding"}
	}
	const expected = `it must be one JSON object, such as {"kind": "Service", "name": "web"}`
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, &Error{Problem: expected}
	} else if syntax, isWrong := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); isWrong {
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, &Error{Problem: fmt.Sprintf("%s, but line %d has: %v", expected, line, syntax)}
	}
	return decodeMembers(gjson.ParseBytes(data))
}

// decodeMembers walks the members itself, since Unmarshal would hide a key that is given twice.
func decodeMembers(object gjson.Result) (map[string]string, error) {
	values := map[string]string{}
	for name, member := range object.All() {
		key, text := name.Str, member.Raw
		if member.Type == gjson.String || member.Type == gjson.Null {
			text = member.Str
		}
		switch earlier, twice := values[key]; {
		case len(values) == maxKeys:
			return nil, &Error{Problem: fmt.Sprintf("it has over %d keys; the limit is %d fields", maxKeys, MaxFields)}
		case member.Type == gjson.JSON && spelling.Fold(key) != KeyExec:
			return nil, &Error{shorten(key), "must be a string, not a list or an object"}
		case member.Type == gjson.Null && slices.Contains(CredentialKeys(), knownKeys[spelling.Fold(key)]):
		case twice && earlier != text:
			return nil, &Error{shorten(key), givenTwice}
		default:
			values[key] = text
		}
	}
	return values, nil
}
