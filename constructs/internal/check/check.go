// Package check has the checks that the props of every construct share.
package check

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// Required returns an error that names prop if value is blank.
func Required(prop, value string) error {
	if strings.TrimSpace(value) == "" {
		return fmt.Errorf("%s: is required", prop)
	}
	return nil
}

// InRange returns an error that names prop unless number is a token or a whole number from least to most.
func InRange(prop string, number, least, most float64) error {
	if tf.IsNumberToken(number) || number >= least && number <= most && number == math.Trunc(number) {
		return nil
	}
	return fmt.Errorf("%s: must be a whole number from %s to %s, not %s", prop, tf.NumberText(least), tf.NumberText(most), tf.NumberText(number))
}

// Port returns an error that names prop unless number is a token or a port.
func Port(prop string, number float64) error { return InRange(prop, number, 1, math.MaxUint16) }

// Choice returns the choice that value is, in any letter case. A blank value and a token come back as they are.
func Choice(prop, value string, choices ...string) (string, error) {
	value = strings.TrimSpace(value)
	if value == "" || tf.HasToken(value) {
		return value, nil
	}
	for _, choice := range choices {
		if strings.EqualFold(value, choice) {
			return choice, nil
		}
	}
	return value, fmt.Errorf("%s: %q is not one of %s", prop, value, strings.Join(choices, ", "))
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
