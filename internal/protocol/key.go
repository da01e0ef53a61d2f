package protocol

import (
	"slices"

	"github.com/kubestatus/kubestatus/internal/lists"
)

// Key describes one query key.
type Key struct {
	// Name is the key, or its prefix if its Type is TypeNamed.
	Name string
	Type KeyType
	// Default is the text that stands for an unset key.
	Default string
	// Choices lists the words that the key takes, if it takes only some.
	Choices []string

	// Help describes the key's flag, with the name of its value in backquotes. A key with no Help has no flag.
	Help      string
	Shorthand string

	// Variables are where the kubernetes provider looks for a credential that is not set.
	Variables []string
}

// KeyType says what a key's text holds.
type KeyType string

// The types of key. One with no type holds plain text.
const (
	// TypeBool is true or false.
	TypeBool KeyType = "bool"
	// TypeList is comma-separated.
	TypeList KeyType = "list"
	// TypeNamed is a family of keys that end in a field's name.
	TypeNamed KeyType = "named"
	// TypeCredential is an argument of the kubernetes provider.
	TypeCredential KeyType = "credential"
)

// Keys describes every query key.
func Keys() []Key { return slices.Clone(keyTable) }

// KeyCalled returns the zero Key for a name that is none.
func KeyCalled(name string) Key {
	if i := slices.IndexFunc(keyTable, func(key Key) bool { return key.Name == name }); i >= 0 {
		return keyTable[i]
	}
	return Key{}
}

// WaitKeys lists the query keys that are neither credentials nor about a named field.
func WaitKeys() []string { return keyNames("", TypeBool, TypeList) }

// FieldPrefixes lists the prefixes of the keys that end in a field's name.
func FieldPrefixes() []string { return keyNames(TypeNamed) }

// CredentialKeys lists the query keys that say how to reach the cluster.
func CredentialKeys() []string { return keyNames(TypeCredential) }

func keyNames(types ...KeyType) []string {
	return lists.Map(lists.Filter(keyTable, func(key Key) bool { return slices.Contains(types, key.Type) }), func(key Key) string { return key.Name })
}

func words[T ~string](values []T) []string {
	return lists.Map(values, func(word T) string { return string(word) })
}
