// Package soak runs random sequences of edits and bad days on a real API server and real Terraform, and holds the
// product's promises after each step. It has only tests; "make soak" runs them for longer.
package soak
