// Package protocol defines the query that the kubestatus program reads and the result that it writes.
//
// The program and the constructs check a query with the same Parse.
package protocol

import (
	"regexp"
	"time"
)

// DefaultTimeout is the timeout of a query that sets none.
const DefaultTimeout = 10 * time.Minute

// ProbePlaceholder stands for the object's address in a probe's URL.
const ProbePlaceholder = "{address}"

// Environment variables.
const (
	// EnvQuery holds the query of "kubestatus gate".
	EnvQuery = "KUBESTATUS_QUERY"
	// EnvTimeout overrides the timeout of every query.
	EnvTimeout = "KUBESTATUS_TIMEOUT"
	// EnvSkipTeardown lets a destroy go on without waiting, if it is 1 or true.
	EnvSkipTeardown = "KUBESTATUS_SKIP_TEARDOWN"
	// EnvProgram names a ready program, so that the constructs build none.
	EnvProgram = "KUBESTATUS_PROGRAM"
)

// Limits of a query.
const (
	MaxQueryBytes = 1 << 20
	MaxFields     = 256
	MaxPathBytes  = 4 << 10
)

// Limits of a wait for several objects.
const (
	MaxObjects     = 10_000
	MaxResultBytes = 16 << 20
)

// LongestReleaseName is Helm's limit.
const LongestReleaseName = 53

// AllNamespaces is the namespace that stands for every one.
const AllNamespaces = "*"

// Address is a sort of address that a query can wait for.
type Address string

// The values of the address key.
const (
	AddressNone           Address = "none"
	AddressAny            Address = "any"
	AddressIP             Address = "ip"
	AddressIPv4           Address = "ipv4"
	AddressIPv6           Address = "ipv6"
	AddressHostname       Address = "hostname"
	AddressAWS            Address = "aws"
	AddressIPv4OrHostname Address = "ipv4_or_hostname"
)

// Addresses lists the values of the address key.
func Addresses() []Address {
	return []Address{AddressAny, AddressIP, AddressIPv4, AddressIPv6, AddressHostname, AddressAWS, AddressIPv4OrHostname, AddressNone}
}

// Scope says whether public addresses, private ones or both are returned.
type Scope string

// The values of the scope key.
const (
	ScopeAuto    Scope = "auto"
	ScopePublic  Scope = "public"
	ScopePrivate Scope = "private"
	ScopeAll     Scope = "all"
)

// Scopes lists the values of the scope key.
func Scopes() []Scope {
	return []Scope{ScopeAuto, ScopePublic, ScopePrivate, ScopeAll}
}

// Field is a value of the object that is returned under Name.
type Field struct {
	Name string
	Path string
	// Secret keeps the value out of messages. Decoded turns a Secret's data from base64 into text.
	Secret, Decoded bool
	// Match and Fail are nil when unset.
	Match *regexp.Regexp
	Fail  *regexp.Regexp
}

// Awaited reports whether the wait needs a value of the field. One that only has Fail is merely watched.
func (f Field) Awaited() bool {
	return f.Match != nil || f.Fail == nil
}

// Condition is an entry that status.conditions may hold. Both parts compare in any letter case.
type Condition struct {
	Type   string
	Status string
}

// String returns the condition as a query spells it.
func (c Condition) String() string {
	return c.Type + "=" + c.Status
}

// Error is one thing that is wrong with a query.
type Error struct {
	// Key is the key at fault, or "" for the query as a whole.
	Key     string
	Problem string
}

// Error names the key and the problem.
func (e *Error) Error() string {
	if e.Key == "" {
		return e.Problem
	}
	return e.Key + ": " + e.Problem
}

// Keys that the modules and the constructs send beside a query's own. None of them is for users.
const (
	// KeyVersion says which blocks are calling, and has no value. Any other program quotes it as an unknown key, which is
	// the only way to make an older one name the way out.
	KeyVersion = "protocol 4, or else upgrade kubestatus"
	// KeyAllowUnknown is "true" if a plan may go on with unknown values where it would otherwise fail.
	KeyAllowUnknown = "allow_unknown"
)

// EnvStep tells "kubestatus gate" which block is calling, unless that is a plain wait.
const EnvStep = "KUBESTATUS_STEP"

// SecretEncoding is how the blocks get a secret, inside base64. A data source cannot mark its own result sensitive, so
// "terraform show" prints it. This keeps the value from being read at a glance or found by a search of a log; it is no
// encryption.
const SecretEncoding = "UTF-16LE"
