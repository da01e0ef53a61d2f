package kube

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/helm"
	"github.com/kubestatus/kubestatus/constructs/internal/objects"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// ReleaseProps describes a Helm release. Cluster is required, and either Chart, or Files or YAML.
type ReleaseProps struct {
	Cluster *Cluster
	// Name defaults to the id. A release that has that name, and that this state did not install, is refused.
	Name string
	// Namespace defaults to "default". It is created, and a destroy leaves it.
	Namespace string

	// Chart is a name in Repository or an oci:// URL, and needs a Version. With neither of those, it is a local folder or
	// archive, from the folder in which the synth runs.
	Repository string
	Chart      string
	Version    string
	// Values is a map, a struct or YAML text. Plans print it, unless a part of it is sensitive.
	Values any
	// SecretValues is kept out of plans, and taken as it is. Each key is a dotted path, such as "hub.token".
	SecretValues map[string]string

	// Files, YAML and ClusterScoped are as in ManifestsProps. Their cluster and their CRDs may come in the same apply.
	Files         []string
	YAML          string
	ClusterScoped []string

	// Ready waits until every object of the release is ready, after each install and upgrade.
	Ready bool
	// Wait is given to the wait of each Object. That for the whole release takes its timeouts, Settle and Triggers.
	Wait Wait
	// Options is keyed by Kind or Kind/name. A chart allows only NoWait, and its keys are not checked. In files, Skip
	// leaves an object out, and Forget keeps it in the cluster when it leaves the files or is destroyed.
	Options map[string]ObjectOptions
	// Adopt takes over the release or the objects, if they exist. A destroy then deletes them like the rest, unless they have Forget.
	Adopt bool
	// MovedFrom is this construct's earlier id or path. It is needed only where a name or a namespace is a token.
	MovedFrom string
	DependsOn []cdktf.ITerraformDependable
}

// Release is a Helm release, of a chart or of plain files. In DependsOn it means "after it is installed", and with
// Ready, "after all its objects are ready".
type Release struct {
	constructs.Construct
	props   ReleaseProps
	release helm.Release
	// last is the resource, or the wait for the whole release.
	last *block.Block
	// files is empty for a chart.
	files objects.Set
	waits map[string]*Status
}

// NewRelease installs a chart, or the objects of some files. Only a stack that has one requires the helm provider.
func NewRelease(scope constructs.Construct, id string, props *ReleaseProps) *Release {
	r := &Release{props: check.OrZero(props), waits: map[string]*Status{}}
	synth.Attach(r, scope, id)
	p := &r.props
	p.Cluster, p.Name = clusterOf(r, p.Cluster), tf.Lower(cmp.Or(strings.TrimSpace(p.Name), strings.TrimSpace(id)))
	p.Namespace = tf.Lower(cmp.Or(strings.TrimSpace(p.Namespace), "default"))
	warnOfBareNumbers(r, p.Wait)
	r.release = helm.Release{
		Owner: r, Connection: &p.Cluster.blocks.Connection, Provider: p.Cluster.HelmProvider(),
		Name: p.Name, Namespace: p.Namespace, Adopt: p.Adopt, NoProvisioner: p.Wait.NoProvisioner, DependsOn: p.DependsOn,
	}
	r.release.Start(p.Wait.timeout())
	var except []string
	switch hasFiles := len(p.Files) > 0 || p.YAML != ""; {
	case hasFiles == (strings.TrimSpace(p.Chart) != ""):
		synth.Refuse(r, "Chart", "set either Chart, or Files or YAML")
		r.release.Resource = block.NewStandIn(r, synth.MainID)
	case hasFiles:
		except = r.addFiles(*p)
	default:
		except = r.addChart(*p)
	}
	r.release.Guard(Wait{Timeout: p.Wait.Timeout}.timeout())
	if r.last = block.Of(r.Resource()); p.Ready || p.Wait.Ready {
		r.addWaitUntilReady(*p, except)
	}
	block.MoveFrom(r, p.MovedFrom)
	block.Identify(r, func(out *synth.Output) block.Identity {
		written := block.WrittenOf(out, r.Resource())
		return p.Cluster.blocks.Identity("release", cmp.Or(written.Spelling("namespace"), block.Spelling(r, p.Namespace)), cmp.Or(written.Spelling("name"), block.Spelling(r, p.Name)))
	})
	return r
}

// addFiles returns what the wait for the whole release passes over.
func (r *Release) addFiles(p ReleaseProps) (except []string) {
	if p.Repository+p.Version != "" || !check.IsNil(p.Values) || len(p.SecretValues) > 0 {
		synth.Refuse(r, "Files", "do not go with Repository, Version, Values or SecretValues, which are for a Chart")
	}
	r.files = objects.Read(r, p.Files, p.YAML, p.Namespace, p.ClusterScoped, convertOptions(p.Options))
	r.release.AddFiles(r.files.Entries)
	return lists.Map(lists.Filter(r.files.Entries, func(each objects.Entry) bool { return each.NoWait }), func(each objects.Entry) string {
		return each.Text("kind") + "/" + each.Name()
	})
}

// addChart returns the same.
func (r *Release) addChart(p ReleaseProps) (except []string) {
	r.release.AddChart(p.Repository, p.Chart, p.Version, p.Values, p.SecretValues)
	for _, key := range slices.Sorted(maps.Keys(p.Options)) {
		prop, options := "Options["+strconv.Quote(key)+"]", p.Options[key]
		if _, err := protocol.ParseExceptions(key); err != nil {
			synth.Refuse(r, prop, "%v", err)
		} else if options.NoWait {
			except = append(except, key)
		}
		if options.NoWait = false; !reflect.ValueOf(options).IsZero() {
			synth.Refuse(r, prop, "a chart allows only NoWait")
		}
	}
	return except
}

func (r *Release) addWaitUntilReady(p ReleaseProps, except []string) {
	revision, firstDeployed := r.metadata("revision"), r.metadata("first_deployed")
	wait := Wait{
		Timeout: p.Wait.Timeout, LookOnce: p.Wait.LookOnce, Settle: p.Wait.Settle, SkipGenerationCheck: p.Wait.SkipGenerationCheck, NoProvisioner: p.Wait.NoProvisioner,
		MoveTimeout: p.Wait.MoveTimeout, SkipMoveHold: p.Wait.SkipMoveHold,
		// The metadata is unknown in a plan that installs, upgrades or replaces it. A replacement starts again at revision 1.
		Triggers: []any{p.Wait.Triggers, revision, firstDeployed},
	}
	q := OnceProps{Release: p.Name, Namespace: p.Namespace, Except: except, Wait: wait}.query(r)
	r.last = p.Cluster.blocks.AddOnce(r, "ready", q, triggersOf(r, wait), map[string]any{
		protocol.KeyMoveTimeout: wait.moveTimeout(), protocol.KeyRevision: revision, protocol.KeyFirstDeployed: firstDeployed, protocol.KeyRefuseRollback: "true",
	}, nil)
}

// metadata leaves the resource's name unread until the synth, so that its user can still override it.
func (r *Release) metadata(name string) *string {
	return tf.LazyText(func(cdktf.IResolveContext) *string { return r.Resource().GetStringAttribute(new("metadata." + name)) })
}

// Object returns a wait for one of the release's objects, with all of Status's accessors. It comes after the release is
// installed, and does not wait for the rest to be ready. name may be "namespace/name". In files, exactly one object
// must match; a chart's are not known at synth.
func (r *Release) Object(kind, name string) *Status {
	props := StatusProps{Cluster: r.props.Cluster, Kind: strings.TrimSpace(kind), Namespace: r.props.Namespace, Name: strings.TrimSpace(name), Wait: r.props.Wait}
	if namespace, own, hasNamespace := strings.Cut(props.Name, "/"); hasNamespace {
		props.Namespace, props.Name = namespace, own
	}
	if ref, err := kinds.ParseRef(props.Kind, ""); err == nil {
		if known, builtIn := ref.BuiltIn(); builtIn {
			props.Kind = known.Name
		}
	}
	moving := maps.Clone(r.release.Moving)
	if object := r.files.Find(kind, name); object != nil {
		props.Kind, props.APIVersion, props.Namespace = object.Text("kind"), object.Text("apiVersion"), object.Namespace()
		for _, field := range protocol.MovingSpecFields() {
			moving[field] = tf.Member(object.Object["spec"], field)
		}
	}
	group, _ := kinds.SplitAPIVersion(props.APIVersion)
	// A token's own text holds a counter, but what it resolves to does not.
	id := tf.ResolveTokens(r, strings.Trim(strings.Join([]string{strings.ToLower(props.Kind), props.Namespace, props.Name, group}, "_"), "_"))
	if r.waits[id] == nil {
		s := &Status{}
		s.attach(s, r, id)
		props.After, props.Wait.Ready = []cdktf.ITerraformDependable{r.Resource()}, false
		s.record(props)
		s.wait.AddressOnlyIfAsked, s.wait.Guess = true, moving
		s.wait.Declare()
		r.waits[id] = s
	}
	return r.waits[id]
}

// Name returns the release's name. Using it neither waits nor orders anything.
func (r *Release) Name() *string { return new(r.props.Name) }

// Namespace returns the release's namespace, in the same way.
func (r *Release) Namespace() *string { return new(r.props.Namespace) }

// Resource returns the helm_release, for overrides such as repository_password or timeout, and for imports and moves.
func (r *Release) Resource() cdktf.TerraformResource { return r.release.Resource }

// Fqn lets the release stand in DependsOn.
func (r *Release) Fqn() *string { return block.StandsFor(func() *block.Block { return r.last }) }

// ToString returns the construct's path.
func (r *Release) ToString() *string { return r.Node().Path() }
