// Package promises has the tests that hold each release to the last: the exported Go API, the keys, the module's
// interface and the addresses in users' state. It also holds the docs to the files that they quote.
package promises
