package block

import (
	"cmp"
	"maps"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// leastVersions is what a stack requires of each provider unless its author says otherwise. The CDKTF CLI needs a
// version in every entry.
var leastVersions = map[string]string{
	"kubernetes": ">= 2.30.0",
	"helm":       ">= 3.1.0",
	"external":   ">= 2.3.3",
	"dns":        ">= 3.0.0",
	"aws":        ">= 5.0.0",
	"google":     ">= 5.0.0",
	"azurerm":    ">= 3.0.0",
	"cloudflare": ">= 5.0.0",
}

// publishers has the providers that are not HashiCorp's.
var publishers = map[string]string{"cloudflare": "cloudflare"}

// providers has the names of those that a stack's blocks require, and the paths of those that we have added.
type providers struct {
	stack         *synth.Stack
	required, own map[string]bool
}

func (p *providers) require(blockType string) {
	if name, _, _ := strings.Cut(blockType, "_"); leastVersions[name] != "" {
		p.required[name] = true
	}
}

// writeRequired writes the required_providers entries that no provider of the user's writes.
func (p *providers) writeRequired(out *synth.Output) {
	missing := maps.Clone(p.required)
	for _, provider := range *p.stack.AllProviders() {
		if !p.own[*provider.Node().Path()] {
			delete(missing, *provider.TerraformResourceType())
		}
	}
	entries := tf.Child(out.Config, "terraform", "required_providers")
	for name := range missing {
		entries[name] = map[string]any{"source": cmp.Or(publishers[name], "hashicorp") + "/" + name, "version": leastVersions[name]}
	}
}

type aliasedProvider struct {
	cdktf.TerraformProvider
	alias *string
}

// Alias implements cdktf.TerraformProvider.
func (p *aliasedProvider) Alias() *string { return p.alias }

// NewAliasedProvider adds a provider block whose alias comes from its path. It gives CDKTF no source and no version,
// which would replace the user's.
func NewAliasedProvider(scope constructs.Construct, id, name string, attributes map[string]any) cdktf.TerraformProvider {
	n, provider := notesOf(scope), &aliasedProvider{}
	cdktf.NewTerraformProvider_Override(provider, scope, &id, &cdktf.TerraformProviderConfig{
		TerraformResourceType:      &name,
		TerraformGeneratorMetadata: &cdktf.TerraformProviderGeneratorMetadata{ProviderName: &name},
	})
	provider.alias = provider.FriendlyUniqueId()
	setAttributes(provider, attributes)
	n.require(name)
	n.own[*provider.Node().Path()] = true
	claimAddress(scope, provider, func() tf.Expr { return tf.Exprf("provider.%s.%s", name, *provider.alias) })
	return provider
}
