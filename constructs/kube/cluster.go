package kube

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/objects"
	"github.com/kubestatus/kubestatus/constructs/internal/program"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/constructs/internal/waits"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Exec is a credential plugin, as in the kubernetes provider's exec block.
type Exec struct {
	// APIVersion is required: "client.authentication.k8s.io/v1beta1" or "client.authentication.k8s.io/v1".
	APIVersion string
	// Command is required: a path, or a name on the PATH, such as "aws".
	Command string
	// Args are such as {"eks", "get-token", "--cluster-name", "prod"}.
	Args []string
	// Env is added to the command's environment.
	Env map[string]string
}

// ClusterProps has the kubernetes provider's arguments. Each empty one is left to its KUBE_* variable.
//
// Terraform stores these values in its state, so prefer a kubeconfig, Exec or the variables for secrets.
// A relative path is taken from the folder in which the synth runs.
type ClusterProps struct {
	ConfigPath            string
	ConfigPaths           []string
	ConfigContext         string
	ConfigContextCluster  string
	ConfigContextAuthInfo string

	Host                 string
	ClusterCACertificate string
	TLSServerName        string
	Insecure             bool
	ProxyURL             string

	Token             string
	ClientCertificate string
	ClientKey         string
	Username          string
	Password          string
	Exec              *Exec

	// Program is the path, or the name on the PATH, of a ready kubestatus. It defaults to KUBESTATUS_PROGRAM.
	// With neither, the synth builds the program into the stack's folder.
	Program string
	// ProgramPlatform is where Terraform will run, such as "linux/amd64", if that is not where the synth runs.
	ProgramPlatform string
}

// Cluster configures a kubernetes provider and the program alike, so that they read the same cluster.
type Cluster struct {
	constructs.Construct
	stack  *synth.Stack
	blocks objects.Cluster
	// arguments configure the helm provider too, which is nil until a Release needs it.
	arguments map[string]any
	helm      cdktf.TerraformProvider
	hasWarned bool
}

// NewCluster adds a cluster to a stack, which may hold several. props may be nil.
func NewCluster(scope constructs.Construct, id string, props *ClusterProps) *Cluster {
	c, p := &Cluster{}, check.OrZero(props)
	synth.Attach(c, scope, id)
	c.stack, c.arguments = synth.StackOf(c), p.arguments(c)
	p.check(c)
	synth.Write(c, c.warnIfMadeHere)
	c.blocks.Provider = block.NewAliasedProvider(c, synth.MainID, "kubernetes", c.arguments)
	c.blocks.Alias, c.blocks.Program = *c.blocks.Provider.Alias(), program.Provide(c, p.Program, p.ProgramPlatform)
	c.blocks.SetArguments(c, c.arguments, program.ListSeparator(p.ProgramPlatform))
	return c
}

// Provider returns the aliased kubernetes provider, for other resources on this cluster.
func (c *Cluster) Provider() cdktf.TerraformProvider { return c.blocks.Provider }

// HelmProvider returns an aliased helm provider with the same settings, which only then is added to the stack.
func (c *Cluster) HelmProvider() cdktf.TerraformProvider {
	if c.helm == nil && c.stack != nil {
		c.helm = block.NewAliasedProvider(c, "helm", "helm", map[string]any{"kubernetes": c.arguments})
	}
	return c.helm
}

// resourceRef matches a reference to a resource or a module, but not to a data source.
var resourceRef = regexp.MustCompile(`(^|[^.\w])(module|[a-z0-9]+_\w+)\.[\w-]+\.`)

// warnIfMadeHere waits for the validation, by when a value from another stack is a data source's.
func (c *Cluster) warnIfMadeHere(out *synth.Output) {
	where := fmt.Sprint(c.arguments[protocol.KeyHost], " ", c.arguments[protocol.KeyConfigPath])
	if out.IsValidating && c.blocks.HasManifests && !c.hasWarned && tf.HasToken(where) && resourceRef.MatchString(tf.ResolveTokens(c, where)) {
		c.hasWarned = true
		synth.Warn(c, "Cluster", "is made in this stack, and no manifest can be planned until it exists; create the objects with kube.NewRelease, or in a second stack")
	}
}

// ToString returns the construct's path.
func (c *Cluster) ToString() *string { return c.Node().Path() }

func (p ClusterProps) check(owner constructs.Construct) {
	if p.ConfigPath != "" && len(p.ConfigPaths) > 0 {
		synth.Refuse(owner, "ConfigPaths", "set ConfigPath or ConfigPaths, not both")
	}
	if isFileText(p.ConfigPath) {
		synth.Refuse(owner, "ConfigPath", "must be a file's path, not a kubeconfig's text")
	}
	if slices.ContainsFunc(p.ConfigPaths, isFileText) {
		synth.Refuse(owner, "ConfigPaths", "each must be a file's path, not a kubeconfig's text")
	}
	// The program has a rule of its own for this one value.
	q := waits.NewQuery()
	q.Set("Token", protocol.KeyToken, strings.TrimSpace(p.Token))
	q.Check(owner, protocol.KeyToken)
}

// isFileText tells YAML or JSON from a path.
func isFileText(path string) bool {
	path = strings.TrimSpace(path)
	return strings.Contains(path, "\n") || strings.HasPrefix(path, `{"`)
}

// arguments returns the provider block's attributes.
func (p ClusterProps) arguments(owner constructs.Construct) map[string]any {
	arguments := withoutUnset(map[string]any{
		protocol.KeyConfigPath:            program.FromSynthFolder(p.ConfigPath),
		protocol.KeyConfigContext:         p.ConfigContext,
		protocol.KeyConfigContextCluster:  p.ConfigContextCluster,
		protocol.KeyConfigContextAuthInfo: p.ConfigContextAuthInfo,
		protocol.KeyHost:                  p.Host,
		protocol.KeyClusterCACertificate:  p.ClusterCACertificate,
		protocol.KeyTLSServerName:         p.TLSServerName,
		protocol.KeyProxyURL:              p.ProxyURL,
		protocol.KeyToken:                 p.Token,
		protocol.KeyClientCertificate:     p.ClientCertificate,
		protocol.KeyClientKey:             p.ClientKey,
		protocol.KeyUsername:              p.Username,
		protocol.KeyConfigPaths:           lists.Map(p.ConfigPaths, program.FromSynthFolder),
	})
	if p.Password != "" {
		arguments[protocol.KeyPassword] = p.Password
	}
	if p.Insecure {
		arguments[protocol.KeyInsecure] = true
	}
	if p.Exec != nil {
		arguments[protocol.KeyExec] = map[string]any{
			"api_version": check.Required(owner, "Exec.APIVersion", p.Exec.APIVersion),
			"command":     program.CommandPath(check.Required(owner, "Exec.Command", p.Exec.Command)), "args": p.Exec.Args, "env": p.Exec.Env,
		}
	}
	return arguments
}

// clusterOf returns a stand-in for a cluster that cannot be used, so that the other mistakes are found too.
func clusterOf(self constructs.Construct, cluster *Cluster) *Cluster {
	switch {
	case cluster != nil && cluster.stack == nil:
		// A stand-in already.
	case cluster == nil:
		synth.Refuse(self, "Cluster", "is required; make one with kube.NewCluster")
	case cluster.stack != synth.StackOf(self):
		synth.Refuse(self, "Cluster", "%s is in another stack; each stack needs its own", synth.PathOf(cluster))
	default:
		return cluster
	}
	return &Cluster{}
}
