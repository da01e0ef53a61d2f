package block

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// Adopt imports what has that id, which is text or tokens. The plan fails if there is no such thing.
func Adopt(scope constructs.Construct, resource cdktf.TerraformResource, id string) {
	AdoptFound(scope, resource, tf.Exprf("[%s]", NewLocal(scope, "adopted-id", id).Ref))
}

// AdoptFound imports the first of a list of ids, unless the list is empty or the plan does not know it.
func AdoptFound(scope constructs.Construct, resource cdktf.TerraformResource, ids tf.Expr) {
	b, found := Of(resource), NewLocal(scope, "adopted", ids).Ref
	synth.Write(scope, func(out *synth.Output) {
		b.Import(out, tf.Exprf("[false, length(%s) > 0][%s ? 1 : 0]", found, tf.IsKnown("jsonencode("+found+")")), tf.Exprf(`try(%s[0], "none")`, found))
	})
}

// AzureProviders returns a token for the start of the id of each resource in a resource group.
func AzureProviders(scope constructs.Construct, provider cdktf.TerraformProvider, resourceGroup string) string {
	login := NewDataSource(scope, "login", Props{Type: "azurerm_client_config", Provider: provider, Unordered: true})
	return "/subscriptions/" + tf.TokenOf(login.Address()+".subscription_id") + "/resourceGroups/" + resourceGroup + "/providers"
}
