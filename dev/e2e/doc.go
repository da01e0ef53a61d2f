// Package e2e has the tests that run Terraform, OpenTofu and the CDKTF CLIs against the lab.
package e2e
