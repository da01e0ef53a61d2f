// Package synthtest synthesizes stacks for the constructs' tests.
package synthtest

import (
	"fmt"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/tidwall/gjson"
)

// NewStack returns a stack called "test" in an app of its own.
func NewStack() cdktf.TerraformStack {
	return cdktf.NewTerraformStack(cdktf.Testing_App(nil), new("test"))
}

// JSON validates the stack and returns its Terraform configuration.
func JSON(stack cdktf.TerraformStack) gjson.Result {
	return gjson.Parse(*cdktf.Testing_Synth(stack, new(true)))
}

// Failure returns what run panics with, which is how a synth fails, or "" if it does not.
func Failure(run func()) (message string) {
	defer func() {
		if cause := recover(); cause != nil {
			message = fmt.Sprint(cause)
		}
	}()
	run()
	return ""
}

// Problems returns the error of the stack's synth, or "".
func Problems(stack cdktf.TerraformStack) string {
	return Failure(func() { JSON(stack) })
}

// Warnings returns those that the synth would print.
func Warnings(stack cdktf.TerraformStack) []string {
	var warnings []string
	for _, construct := range *stack.Node().FindAll(constructs.ConstructOrder_PREORDER) {
		for _, entry := range *construct.Node().Metadata() {
			if *entry.Type == "@cdktf/warn" {
				warnings = append(warnings, fmt.Sprint(entry.Data))
			}
		}
	}
	return warnings
}
