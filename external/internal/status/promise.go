package status

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Promise is the values that a plan has passed on, each under what a message calls it. It stays small, whatever their size.
type Promise map[string]PromisedValue

// PromisedValue is a hash of a value, and the start of the value itself unless it is secret.
type PromisedValue struct {
	// Hash is "" if Shown is the whole value.
	Hash  string `json:"hash,omitempty"`
	Shown string `json:"shown,omitempty"`
}

// eachObject is the part of a promise that changes whenever another part does, and also when objects swap values.
const eachObject = "The values of the single objects"

// Promise has those of the values that are in result. It leaves out the status and the uid, which change with harmless
// edits, and the keys that follow from others.
func (r *Rules) Promise(kind kinds.Kind, result map[string]string) Promise {
	promise, inSecret := Promise{}, isSecret(kind)
	add := func(label, key string, hidden bool) {
		value, isThere := result[key]
		if !isThere {
			return
		} else if key == protocol.ResultObjects {
			value = withoutUIDs(value)
		}
		var promised PromisedValue
		if !hidden {
			promised.Shown = cmp.Or(phrase.OneLine(value), "nothing")
		}
		if hidden || promised.Shown != value {
			promised.Hash = fmt.Sprintf("%.12x", sha256.Sum256([]byte(value)))
		}
		promise[label] = promised
	}
	for _, key := range []string{protocol.ResultName, protocol.ResultNamespace, protocol.ResultNames} {
		if r.Name == "" {
			add("Its "+key, key, false)
		}
	}
	add("Its IPs", protocol.ResultIPs, inSecret)
	add("Its host names", protocol.ResultHostnames, inSecret)
	for _, f := range r.fields {
		if f.Secret {
			add("The secret "+f.Name, r.ResultKey(f.Field), true)
		} else {
			add(f.path.String(), r.ResultKey(f.Field), inSecret)
		}
	}
	add(eachObject, protocol.ResultObjects, true)
	return promise
}

func withoutUIDs(text string) string {
	var objects map[string]map[string]string
	_ = json.Unmarshal([]byte(text), &objects)
	for _, object := range objects {
		delete(object, protocol.ResultUID)
	}
	return fmt.Sprintf("%q", objects)
}

// BrokenBy has a sentence for each promised value that now differs.
func (p Promise) BrokenBy(now Promise) []string {
	var sentences []string
	for _, label := range slices.Sorted(maps.Keys(p)) {
		switch before, after := p[label], now[label]; {
		case before == after || label == eachObject:
		case before.Shown == after.Shown:
			sentences = append(sentences, label+" changed.")
		default:
			sentences = append(sentences, fmt.Sprintf("%s changed from %s to %s.", label, before.Shown, after.Shown))
		}
	}
	if before, promised := p[eachObject]; promised && sentences == nil && before != now[eachObject] {
		return []string{eachObject + " changed."}
	}
	return sentences
}
