package protocol

import (
	"time"
)

// Query keys that say which object to read and what to wait for.
const (
	KeyKind            = "kind"
	KeyAPIVersion      = "api_version"
	KeyName            = "name"
	KeySelector        = "selector"
	KeyFieldSelector   = "field_selector"
	KeyNamespace       = "namespace"
	KeyAll             = "all"
	KeyMinCount        = "min_count"
	KeyAbsent          = "absent"
	KeyRelease         = "release"
	KeyTeardown        = "teardown"
	KeyExcept          = "except"
	KeyRevision        = "revision"
	KeyFirstDeployed   = "first_deployed"
	KeyRefuseRollback  = "refuse_rollback"
	KeyMinAddresses    = "min_addresses"
	KeyAddress         = "address"
	KeyAddressPath     = "address_path"
	KeyScope           = "scope"
	KeyCondition       = "condition"
	KeyFailCondition   = "fail_condition"
	KeyReady           = "ready"
	KeyCheckGeneration = "check_generation"
	KeySettle          = "settle"
	KeyResolve         = "resolve"
	KeyResolver        = "resolver"
	KeyProbe           = "probe"
	KeyProbeHost       = "probe_host"
	KeyTimeout         = "timeout"
	KeyMoveTimeout     = "move_timeout"
)

// Prefixes of the query keys that end in a field's name.
const (
	PrefixField        = "field."
	PrefixSecret       = "secret."
	PrefixBinarySecret = "binary_secret."
	PrefixMatch        = "match."
	PrefixFail         = "fail."
)

// Query keys for credentials, named as the kubernetes provider names its arguments.
const (
	KeyHost                  = "host"
	KeyToken                 = "token"
	KeyClusterCACertificate  = "cluster_ca_certificate"
	KeyClientCertificate     = "client_certificate"
	KeyClientKey             = "client_key"
	KeyInsecure              = "insecure"
	KeyTLSServerName         = "tls_server_name"
	KeyProxyURL              = "proxy_url"
	KeyUsername              = "username"
	KeyPassword              = "password"
	KeyConfigPath            = "config_path"
	KeyConfigRaw             = "config_raw"
	KeyConfigPaths           = "config_paths"
	KeyConfigContext         = "config_context"
	KeyConfigContextCluster  = "config_context_cluster"
	KeyConfigContextAuthInfo = "config_context_auth_info"
	KeyExec                  = "exec"
)

// Query is a checked query with its defaults filled in.
type Query struct {
	// Kind is "" in a wait for a whole Helm release, whose name is then in Name, and in a teardown, which has none.
	Kind          string
	APIVersion    string
	Name          string
	Selector      string
	FieldSelector string
	// Namespace may be AllNamespaces. In a teardown it may be several, with commas between.
	Namespace string
	// All is set by MinCount too, which is then at least 1.
	All      bool
	MinCount int
	Absent   bool
	Teardown bool
	Except   Exceptions
	// Revision and FirstDeployed say which release is meant, unless they are 0.
	Revision, FirstDeployed int64
	RefuseRollback          bool

	// Addresses must all be there. It is empty when the default, which depends on the kind, applies.
	Addresses    []Address
	MinAddresses int
	AddressPath  string
	Scope        Scope

	// Fields is sorted by name.
	Fields          []Field
	Conditions      []Condition
	FailConditions  []Condition
	Ready           bool
	CheckGeneration bool

	Settle      time.Duration
	Resolve     bool
	Resolver    string
	Probe       string
	ProbeHost   string
	Timeout     time.Duration
	MoveTimeout time.Duration

	Credentials Credentials
}

// keyTable has a row for each query key. The flags and their help follow it, in this order.
var keyTable = []Key{
	{Name: KeyKind},
	{Name: KeyAPIVersion, Help: "The kind's group/version; with it, a CRD that is not installed yet is waited for"},
	{Name: KeyName},
	{Name: KeySelector, Shorthand: "l", Help: "A label selector instead of a name; without --all it must match one object"},
	{Name: KeyFieldSelector, Help: "Like --selector, for the fields that the server can choose by, such as spec.type=LoadBalancer"},
	{Name: KeyNamespace, Shorthand: "n", Help: "The object's namespace (default: the context's)"},
	{Name: KeyAll, Type: TypeBool, Help: "Wait for every object that the selector matches, or every one of the kind"},
	{Name: KeyMinCount, Help: "The least `number` of objects that must match; it implies --all"},
	{Name: KeyAbsent, Type: TypeBool, Help: "Wait until no such object exists"},
	{Name: KeyRelease, Help: "Wait until every object of the Helm release of this `name` is ready, or with --absent is gone"},
	{Name: KeyTeardown, Type: TypeBool, Help: "Wait until no load balancer is left in the cluster, or in the namespaces that -n lists"},
	{Name: KeyExcept, Type: TypeList, Help: "What --release or --teardown passes over, as Kind or Kind/name"},
	{Name: KeyRevision, Help: "The `number` of the revision that --release must be at"},
	{Name: KeyFirstDeployed, Help: "The Unix `time` at which --release must have been first installed"},
	{Name: KeyRefuseRollback, Type: TypeBool, Help: "Fail if the newest revision of --release is a rollback"},
	{Name: KeyAddress, Type: TypeList, Choices: words(Addresses()), Help: "Addresses to wait for"},
	{Name: KeyMinAddresses, Help: "The least `number` of each sort of address that --address asks for"},
	{Name: KeyAddressPath, Help: "The `path` of the addresses, if they are not in the usual place"},
	{Name: KeyScope, Default: string(ScopeAuto), Choices: words(Scopes()), Help: "Which addresses count"},
	{Name: PrefixField, Type: TypeNamed, Help: "Wait for a value and return it, as `NAME=PATH`"},
	{Name: PrefixSecret, Type: TypeNamed, Help: "Like --field, but decoded from a Secret and kept out of messages, as `NAME=PATH`"},
	{Name: PrefixBinarySecret, Type: TypeNamed, Help: "Like --secret, but left in base64, as `NAME=PATH`"},
	{Name: PrefixMatch, Type: TypeNamed, Help: "A field must also match, as `NAME=REGEXP`"},
	{Name: PrefixFail, Type: TypeNamed, Help: "Fail at once if a field matches, as `NAME=REGEXP`"},
	{Name: KeyCondition, Type: TypeList, Help: "Conditions that must all hold, such as Ready,Stalled=False"},
	{Name: KeyFailCondition, Type: TypeList, Help: "Conditions that fail the wait at once, such as Failed"},
	{Name: KeyReady, Type: TypeBool, Help: "Wait until the object is ready: rolled out, complete, accepted, or as its kind has it"},
	{Name: KeyCheckGeneration, Type: TypeBool, Default: "true", Help: "Ignore a status that describes an earlier generation"},
	{Name: KeySettle, Help: "How long the values must stay the same, as a `duration`"},
	{Name: KeyResolve, Type: TypeBool, Help: "Also wait until the host names resolve, and add their IPs"},
	{Name: KeyResolver, Help: "The DNS server for --resolve, as `host:port`"},
	{Name: KeyProbe, Help: "Also wait until this `URL` answers: http://{address}/healthz or tcp://{address}:5432"},
	{Name: KeyProbeHost, Help: "The Host header and TLS `name` of the probe"},
	{Name: KeyTimeout, Default: "10m", Help: "How long to wait, as a `duration`; 0 looks once"},
	{Name: KeyMoveTimeout, Default: "60s", Help: "How long a status from before an edit gets to change, as a `duration`"},

	{Name: KeyHost, Type: TypeCredential, Variables: []string{"KUBE_HOST"}},
	{Name: KeyToken, Type: TypeCredential, Variables: []string{"KUBE_TOKEN"}},
	{Name: KeyClusterCACertificate, Type: TypeCredential, Variables: []string{"KUBE_CLUSTER_CA_CERT_DATA"}},
	{Name: KeyClientCertificate, Type: TypeCredential, Variables: []string{"KUBE_CLIENT_CERT_DATA"}},
	{Name: KeyClientKey, Type: TypeCredential, Variables: []string{"KUBE_CLIENT_KEY_DATA"}},
	{Name: KeyInsecure, Type: TypeCredential, Variables: []string{"KUBE_INSECURE"}},
	{Name: KeyTLSServerName, Type: TypeCredential, Variables: []string{"KUBE_TLS_SERVER_NAME"}},
	{Name: KeyProxyURL, Type: TypeCredential, Variables: []string{"KUBE_PROXY_URL"}},
	{Name: KeyUsername, Type: TypeCredential, Variables: []string{"KUBE_USER", "KUBE_USERNAME"}},
	{Name: KeyPassword, Type: TypeCredential, Variables: []string{"KUBE_PASSWORD"}},
	{Name: KeyConfigPath, Type: TypeCredential, Variables: []string{"KUBE_CONFIG_PATH"}},
	{Name: KeyConfigPaths, Type: TypeCredential, Variables: []string{"KUBE_CONFIG_PATHS"}},
	{Name: KeyConfigRaw, Type: TypeCredential},
	{Name: KeyConfigContext, Type: TypeCredential, Variables: []string{"KUBE_CTX"}},
	{Name: KeyConfigContextCluster, Type: TypeCredential, Variables: []string{"KUBE_CTX_CLUSTER"}},
	{Name: KeyConfigContextAuthInfo, Type: TypeCredential, Variables: []string{"KUBE_CTX_AUTH_INFO"}},
	{Name: KeyExec, Type: TypeCredential},
}
