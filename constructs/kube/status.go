package kube

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	jsiiruntime "github.com/aws/jsii-runtime-go/runtime"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/external/protocol"
)

// StatusProps names an object that something else creates.
type StatusProps struct {
	Cluster *Cluster
	// Kind is spelled as for kubectl. With APIVersion, a CRD that is not installed yet is waited for.
	Kind       string
	APIVersion string
	// Namespace defaults to "default".
	Namespace string
	// Name, or else a label Selector that matches one object, is required.
	Name     string
	Selector string
	Wait     Wait
	// After is whatever creates the object, such as a Helm release. The wait comes after it, and checks the
	// object again after each change to it.
	After []cdktf.ITerraformDependable
	// DependsOn is like After, but any change to one of these makes every value unknown in that plan.
	DependsOn []cdktf.ITerraformDependable
}

// Status waits for an object and returns its values. Each accessor adds its value to the wait, and so must be called
// before the stack is synthesized.
type Status struct {
	constructs.Construct
	query     query
	addresses map[string]bool
	// addressOnlyIfAsked turns off the program's default wait for a Service's address.
	addressOnlyIfAsked bool
	synthesized        bool

	gate   cdktf.TerraformResource
	read   cdktf.TerraformDataSource
	values interface{ GetStringAttribute(key *string) *string }
	// onlyOrders is set for an object of a Manifests until one of its values is used. Nothing can be destroyed by its
	// failure, so that is left to the apply, in which another of the objects may mend it.
	onlyOrders bool
}

// NewStatus waits for an object that this stack does not create with a Manifest.
func NewStatus(scope constructs.Construct, id string, props *StatusProps) *Status {
	s := &Status{}
	s.attach(s, scope, id)
	s.init(s, tf.OrZero(props), nil)
	return s
}

// attach makes self, the outermost struct around s, a construct that works as a scope and in DependsOn.
func (s *Status) attach(self, scope constructs.Construct, id string) {
	// jsii cannot fill in the proxy of an embedded struct that has fields of its own.
	jsiiruntime.InitJsiiProxy(&s.Construct)
	constructs.NewConstruct_Override(self, scope, &id)
}

// ToString returns the construct's path.
func (s *Status) ToString() *string { return s.Node().Path() }

// Fqn lets the construct stand in DependsOn, where it means "after the wait has held".
func (s *Status) Fqn() *string { return tf.StandsFor(s.lastBlock) }

// lastBlock is the gate, which brings the read with it: only a resource can put a dependent data source off until the apply.
func (s *Status) lastBlock() cdktf.TerraformElement {
	if putOff, ok := s.values.(*putOffBlocks); ok {
		return putOff.meanwhile
	}
	return s.gate
}

func (s *Status) lastAddresses() []string {
	addresses := []string{string(tf.ResourceRef(s.lastBlock().(cdktf.TerraformResource)))}
	if s.read != nil {
		addresses = append(addresses, string(tf.DataRef(s.read)))
	}
	return addresses
}

// init adds the wait to self, the outermost construct. manifest is nil if something else creates the object.
func (s *Status) init(self constructs.Construct, props StatusProps, manifest *managedObject) {
	warnOfBareNumbers(self, props.Wait)
	s.initQuery(self, props)
	s.addBlocks(self, clusterOf(self, props.Cluster), props, manifest)
}

func (s *Status) initQuery(self constructs.Construct, props StatusProps) {
	s.addresses = map[string]bool{}
	s.query = query{self, map[string]string{}, map[string]string{}}
	s.query.set("Kind", protocol.KeyKind, props.Kind)
	s.query.set("APIVersion", protocol.KeyAPIVersion, props.APIVersion)
	s.query.set("Namespace", protocol.KeyNamespace, props.Namespace)
	s.query.set("Name", protocol.KeyName, props.Name)
	s.query.set("Selector", protocol.KeySelector, props.Selector)
	s.query.addWait(props.Wait)
	s.query.check()
	if address := s.query.values[protocol.KeyAddress]; address != "" && !tf.HasToken(address) && !strings.EqualFold(address, string(protocol.AddressNone)) {
		s.query.checkHasAddresses("Wait.Address")
	}
}

// putOffBlocks stands in for the values of a wait until one is used, so that a wait that nobody needs is in no plan.
type putOffBlocks struct {
	status *Status
	// meanwhile stands for the wait in DependsOn.
	meanwhile cdktf.TerraformResource
	add       func()
}

// GetStringAttribute adds the blocks, which replace p as the wait's values.
func (p *putOffBlocks) GetStringAttribute(key *string) *string {
	p.status.mustPrecedeSynth("an accessor")
	p.add()
	return p.status.values.GetStringAttribute(key)
}

// clusterOf returns a stand-in for a cluster that cannot be used, so that the other mistakes are found too.
func clusterOf(self constructs.Construct, cluster *Cluster) *Cluster {
	switch {
	case cluster != nil && cluster.stack == nil:
		// A stand-in already.
	case cluster == nil:
		tf.Refuse(self, "Cluster", "is required; make one with kube.NewCluster")
	case cluster.stack != tf.StackOf(self):
		tf.Refuse(self, "Cluster", "%s is in another stack; each stack needs its own", *cluster.Node().Path())
	default:
		return cluster
	}
	return &Cluster{}
}

// keys returns the query as it stands, without credentials.
func (s *Status) keys(final bool) any {
	s.synthesized = s.synthesized || final
	keys := s.query.withAddresses(slices.Sorted(maps.Keys(s.addresses)))
	switch {
	case keys[protocol.KeyAddress] != "":
	case keys[protocol.KeyAddressPath]+keys[protocol.KeyResolve]+keys[protocol.KeyProbe] != "":
		// The program implies this too, but gates in users' state have hashed it.
		keys[protocol.KeyAddress] = string(protocol.AddressAny)
	case s.addressOnlyIfAsked:
		keys[protocol.KeyAddress] = string(protocol.AddressNone)
	}
	return keys
}

func (s *Status) mustPrecedeSynth(accessor string) {
	if s.synthesized {
		panic(*s.Node().Path() + ": " + accessor + " was called after the stack was synthesized, so the wait cannot ask for its value; " +
			"call it while the app is being built, not from a later stack's Aspect")
	}
}

func (s *Status) wantAddress(accessor string, address protocol.Address) {
	if s.addresses[string(address)] {
		return
	}
	s.mustPrecedeSynth(accessor)
	s.addresses[string(address)] = true
	if strings.EqualFold(s.query.values[protocol.KeyAddress], string(protocol.AddressNone)) {
		tf.Refuse(s.query.owner, "Wait.Address", "is none, but %s is used", accessor)
	}
	s.query.checkHasAddresses(accessor)
}

// wantField returns the field's name in the result.
func (s *Status) wantField(accessor, path string) string {
	q, name := s.query, s.query.fieldName(path)
	field, match, fail := protocol.PrefixField+name, protocol.PrefixMatch+name, protocol.PrefixFail+name
	switch {
	case q.values[field] == "":
		s.mustPrecedeSynth(accessor)
		tf.Report(q.owner, tf.Required(accessor+"'s path", path))
		q.set(accessor, field, strings.TrimSpace(path))
		q.check(field, "")
	case q.values[fail] != "" && q.values[match] == "":
		s.mustPrecedeSynth(accessor)
		q.set(accessor, match, "*")
	}
	return name
}
