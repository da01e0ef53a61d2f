package kube

import "time"

// Wait says what to wait for besides the values that accessors ask for. Each field is the query key of the same
// meaning in docs/query.md, and the zero value is a good default.
type Wait struct {
	// Timeout defaults to ten minutes.
	Timeout time.Duration
	// LookOnce is a timeout of zero.
	LookOnce bool

	// All waits for every object that the Selector matches, or every one of the kind. The accessors then give the union
	// of their addresses, and each field as a JSON list. MinCount, the least number of objects, implies All.
	All      bool
	MinCount int

	// Address is comma-separated, as in "ipv4,ipv6".
	Address string
	// MinAddresses is the least number of each sort of address that is waited for.
	MinAddresses int
	// AddressPath is where the addresses are, if not in the usual place.
	AddressPath string
	// Scope is "auto", "public", "private" or "all".
	Scope string

	// Ready waits until the object is rolled out, complete, accepted, or whatever ready means for its kind.
	Ready  bool
	Fields []Field
	// Conditions must all hold, as in "Ready" or "Stalled=False". Any of FailConditions fails the wait at once.
	Conditions     []string
	FailConditions []string
	// SkipGenerationCheck accepts a status that describes an earlier spec.
	SkipGenerationCheck bool

	// Settle is how long the values must stay the same.
	Settle time.Duration
	// Resolve also waits until the host names resolve, and adds their IPs. Resolver is host:port.
	Resolve  bool
	Resolver string
	// Probe is a URL that must answer, as in "https://{address}/healthz". ProbeHost sets Host and the TLS name.
	Probe     string
	ProbeHost string

	// Triggers is any values, tokens too. When they change, the wait runs again, as after an edit that can move the
	// address. Beside StatusProps.After, give it the chart values that choose the balancer.
	Triggers any
	// MoveTimeout is how long such an edit gets to move the address, before the old one is taken to be right.
	// It defaults to a minute.
	MoveTimeout time.Duration
	// SkipMoveHold is a MoveTimeout of zero.
	SkipMoveHold bool

	// AllowUnknown lets a plan go on, with unknown values, when a value that was passed on has gone, or a first apply
	// cannot read the cluster. Terraform then destroys whatever an unknown value replaces.
	AllowUnknown bool

	// NoProvisioner is for where provisioners are forbidden. The wait then shows no progress.
	NoProvisioner bool
}

// Field is a value to wait for. Status.Field or Status.SecretField, given the same path, returns it.
type Field struct {
	Path string
	// Match is a regular expression that the value must match.
	Match string
	// Fail is one that fails the wait at once. With Fail and no Match, the value is not waited for.
	Fail string
}
