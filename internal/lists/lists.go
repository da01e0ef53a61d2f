// Package lists has what package slices lacks. No function changes its argument.
package lists

import "slices"

// Map returns nil for no items.
func Map[From, To any](items []From, change func(From) To) (changed []To) {
	for _, item := range items {
		changed = append(changed, change(item))
	}
	return changed
}

// Filter returns the items for which keep holds.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// First returns the zero value for no items.
func First[T any](items []T) (first T) {
	if len(items) > 0 {
		first = items[0]
	}
	return first
}
