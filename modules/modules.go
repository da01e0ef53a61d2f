// Package modules has the Terraform modules that the constructs write into a stack's folder. It is not for users.
package modules

import "embed"

// Files has each of them under its path in this folder.
//
//go:embed status/wait release/claim teardown/wait route53-record/record
var Files embed.FS

// Moves is the list of what can move an address, which the wait's blocks and the program both read.
//
//go:embed status/wait/moves.json
var Moves string
