// Package check has the checks that the props of every construct share. Each reports its mistake as owner's.
package check

import (
	"math"
	"reflect"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/lists"
)

// Required refuses a value that is blank, and returns it trimmed.
func Required(owner constructs.Construct, prop, value string) string {
	if value = strings.TrimSpace(value); value == "" {
		synth.Refuse(owner, prop, "is required")
	}
	return value
}

// InRange returns a number, which must be a token or a whole number from least to most.
func InRange(owner constructs.Construct, prop string, number, least, most float64) float64 {
	if isInRange := number >= least && number <= most && number == math.Trunc(number); !isInRange && !tf.IsNumberToken(number) {
		synth.Refuse(owner, prop, "must be a whole number from %s to %s, not %s", tf.NumberText(least), tf.NumberText(most), tf.NumberText(number))
	}
	return number
}

// Port returns a number, which must be a token or a port.
func Port(owner constructs.Construct, prop string, number float64) float64 {
	return InRange(owner, prop, number, 1, math.MaxUint16)
}

// Choice returns the choice that value is, in any letter case, or a token as it is. It is "" for a blank and a mistake.
func Choice[T ~string](owner constructs.Construct, prop string, value T, choices ...T) T {
	text, names := strings.TrimSpace(string(value)), []string{}
	if text == "" || tf.HasToken(text) {
		return T(text)
	}
	for _, choice := range choices {
		if names = append(names, string(choice)); strings.EqualFold(text, string(choice)) {
			return choice
		}
	}
	synth.Refuse(owner, prop, "%q is not one of %s", text, strings.Join(names, ", "))
	return ""
}

// IsNil reports whether an interface is nil or holds a nil pointer.
func IsNil(value any) bool {
	reflected := reflect.ValueOf(value)
	return !reflected.IsValid() || reflected.Kind() == reflect.Pointer && reflected.IsNil()
}

// OrZero returns what props points at, so that nil props are reported like empty ones.
func OrZero[T any](props *T) T {
	if props == nil {
		props = new(T)
	}
	return *props
}

// NoNils refuses a list that holds nil, and returns the rest of it.
func NoNils[T any](owner constructs.Construct, prop string, items []T) []T {
	kept := lists.Filter(items, func(item T) bool { return !IsNil(item) })
	if len(kept) < len(items) {
		synth.Refuse(owner, prop, "holds nil")
	}
	return kept
}
