// Package plan is what the module and the constructs say to the program beyond a query, so that plans stay quiet and
// an edit gives the new address. docs/architecture.md shows how the blocks use it. None of it is for users.
package plan

import (
	"encoding/base64"
	"encoding/binary"
	"unicode/utf16"
)

// Version is that of the keys below. The program serves every version up to its own.
const Version = 3

// VersionFormat spells the argument of "kubestatus peek" that asks for a version. A program from before there were
// versions quotes it in its error, which is the only way to make that program name the way out.
const VersionFormat = "protocol %d, or else upgrade kubestatus"

// Keys beside a query's own.
const (
	// KeyOtherAttributes gives a peek, or a gate that has none, the comma-separated attributes of the module's cluster that are no credential.
	KeyOtherAttributes = "other_cluster_attributes"
	// KeyBaseline gives a gate the ResultBaseline of the plan that made an edit.
	KeyBaseline = "baseline"
	// KeyAnyEditMoves tells a gate that the user's triggers, not our lists, say which edits can move the address.
	KeyAnyEditMoves = "any_edit_moves"
	// KeyTriggersChanged tells a gate to hold even if the object was not edited, since the cause may be another object.
	KeyTriggersChanged = "triggers_changed"
	// KeyCheck gives a read the ResultCheck, unless the gate is new.
	KeyCheck = "check"
	// KeyNotes gives a read any of the four keys above as one JSON object, so that a plan can hide them.
	KeyNotes = "notes"
	// KeyReason gives a read the ResultReason, for the plan to show. A read with no query beside it fails with it.
	KeyReason = "waits_because"
)

// Keys of a peek's result, each of which is always there.
const (
	// ResultState is one of the states below.
	ResultState = "state"
	// ResultReason says why the state is not StateReady.
	ResultReason = "reason"
	// ResultValues is the query's whole result as JSON.
	ResultValues = "values"
	// ResultBaseline is the object as the plan saw it, or "".
	ResultBaseline = "baseline"
	// ResultCheck is what the check after a change compares with. It is "" where only a new gate can go on.
	ResultCheck = "check"
	// ResultRun is random, so a block that holds it was made in this run.
	ResultRun = "run"
)

// What a peek finds.
const (
	StateReady      = "ready"
	StateMissing    = "missing"
	StateFailed     = "failed"
	StateUnreadable = "unreadable"
)

// SecretEncoding is how a peek and a read return a secret, inside base64. A data source cannot mark its own result
// sensitive, so "terraform show" prints it. This keeps the value from being read at a glance or found by a search of a
// log; it is no encryption.
const SecretEncoding = "UTF-16LE"

// EncodeSecret is the reverse of Terraform's textdecodebase64 with SecretEncoding.
func EncodeSecret(text string) string {
	units, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	return base64.StdEncoding.EncodeToString(units)
}
