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

// keyTable has a row for each query key. The parser, the flags and their help all follow it, in this order.
var keyTable = []Key{
	{Name: KeyKind, read: func(q *Query, v value) { q.Kind = v.kind() }},
	{
		Name: KeyAPIVersion, Help: "The kind's group/version; with it, a CRD that is not installed yet is waited for",
		read: func(q *Query, v value) { q.APIVersion = v.apiVersion() },
	},
	{Name: KeyName, read: func(q *Query, v value) { q.Name = v.objectName() }},
	{
		Name: KeySelector, Shorthand: "l", Help: "A label selector instead of a name; without --all it must match one object",
		read: func(q *Query, v value) { q.Selector = v.selector() },
	},
	{
		Name: KeyFieldSelector, Help: "Like --selector, for the fields that the server can choose by, such as spec.type=LoadBalancer",
		read: func(q *Query, v value) { q.FieldSelector = v.fieldSelector() },
	},
	{
		Name: KeyNamespace, Shorthand: "n", Help: "The object's namespace (default: the context's)",
		read: func(q *Query, v value) { q.Namespace = v.namespace() },
	},
	{
		Name: KeyAll, Type: TypeBool, Help: "Wait for every object that the selector matches, or every one of the kind",
		read: func(q *Query, v value) { q.All = parsed(v, ParseBool) },
	},
	{
		Name: KeyMinCount, Help: "The least `number` of objects that must match; it implies --all",
		read: func(q *Query, v value) { q.All, q.MinCount = q.All || v.text != "", v.count() },
	},
	{
		Name: KeyAbsent, Type: TypeBool, Help: "Wait until no such object exists",
		read: func(q *Query, v value) { q.Absent = parsed(v, ParseBool) },
	},
	{Name: KeyRelease, Help: "Wait until every object of the Helm release of this `name` is ready, or with --absent is gone"},
	{
		Name: KeyTeardown, Type: TypeBool, Help: "Wait until no load balancer is left in the cluster, or in the namespaces that -n lists",
		read: func(q *Query, v value) { q.Teardown = parsed(v, ParseBool) },
	},
	{
		Name: KeyExcept, Type: TypeList, Help: "What --release or --teardown passes over, as Kind or Kind/name",
		read: func(q *Query, v value) { q.Except = parsed(v, ParseExceptions) },
	},
	{
		Name: KeyRevision, Help: "The `number` of the revision that --release must be at",
		read: func(q *Query, v value) { q.Revision = v.wholeNumber() },
	},
	{
		Name: KeyFirstDeployed, Help: "The Unix `time` at which --release must have been first installed",
		read: func(q *Query, v value) { q.FirstDeployed = v.wholeNumber() },
	},
	{
		Name: KeyRefuseRollback, Type: TypeBool, Help: "Fail if the newest revision of --release is a rollback",
		read: func(q *Query, v value) { q.RefuseRollback = parsed(v, ParseBool) },
	},
	{
		Name: KeyAddress, Type: TypeList, Choices: words(Addresses()), Help: "Addresses to wait for",
		read: func(q *Query, v value) { q.Addresses = v.addresses() },
	},
	{
		Name: KeyMinAddresses, Help: "The least `number` of each sort of address that --address asks for",
		read: func(q *Query, v value) { q.MinAddresses = v.count() },
	},
	{
		Name: KeyAddressPath, Help: "The `path` of the addresses, if they are not in the usual place",
		read: func(q *Query, v value) { q.AddressPath = v.path() },
	},
	{
		Name: KeyScope, Default: string(ScopeAuto), Choices: words(Scopes()), Help: "Which addresses count",
		read: func(q *Query, v value) { q.Scope = oneOf(v, v.text, Scopes()) },
	},
	{
		Name: PrefixField, Type: TypeNamed, Help: "Wait for a value and return it, as `NAME=PATH`",
		read: func(q *Query, v value) { q.Fields = v.parser.fields() },
	},
	{Name: PrefixSecret, Type: TypeNamed, Help: "Like --field, but decoded from a Secret and kept out of messages, as `NAME=PATH`"},
	{Name: PrefixBinarySecret, Type: TypeNamed, Help: "Like --secret, but left in base64, as `NAME=PATH`"},
	{Name: PrefixMatch, Type: TypeNamed, Help: "A field must also match, as `NAME=REGEXP`"},
	{Name: PrefixFail, Type: TypeNamed, Help: "Fail at once if a field matches, as `NAME=REGEXP`"},
	{
		Name: KeyCondition, Type: TypeList, Help: "Conditions that must all hold, such as Ready,Stalled=False",
		read: func(q *Query, v value) { q.Conditions = v.conditions() },
	},
	{
		Name: KeyFailCondition, Type: TypeList, Help: "Conditions that fail the wait at once, such as Failed",
		read: func(q *Query, v value) { q.FailConditions = v.conditions() },
	},
	{
		Name: KeyReady, Type: TypeBool, Help: "Wait until the object is ready: rolled out, complete, accepted, or as its kind has it",
		read: func(q *Query, v value) { q.Ready = parsed(v, ParseBool) },
	},
	{
		Name: KeyCheckGeneration, Type: TypeBool, Default: "true", Help: "Ignore a status that describes an earlier generation",
		read: func(q *Query, v value) { q.CheckGeneration = parsed(v, ParseBool) },
	},
	{
		Name: KeySettle, Help: "How long the values must stay the same, as a `duration`",
		read: func(q *Query, v value) { q.Settle = parsed(v, ParseDuration) },
	},
	{
		Name: KeyResolve, Type: TypeBool, Help: "Also wait until the host names resolve, and add their IPs",
		read: func(q *Query, v value) { q.Resolve = parsed(v, ParseBool) },
	},
	{
		Name: KeyResolver, Help: "The DNS server for --resolve, as `host:port`",
		read: func(q *Query, v value) { q.Resolver = v.resolver() },
	},
	{
		Name: KeyProbe, Help: "Also wait until this `URL` answers: http://{address}/healthz or tcp://{address}:5432",
		read: func(q *Query, v value) { q.Probe = v.probe() },
	},
	{
		Name: KeyProbeHost, Help: "The Host header and TLS `name` of the probe",
		read: func(q *Query, v value) { q.ProbeHost = v.probeHost() },
	},
	{
		Name: KeyTimeout, Default: "10m", Help: "How long to wait, as a `duration`; 0 looks once",
		read: func(q *Query, v value) { q.Timeout = parsed(v, ParseDuration) },
	},
	{
		Name: KeyMoveTimeout, Default: "60s", Help: "How long a status from before an edit gets to change, as a `duration`",
		read: func(q *Query, v value) { q.MoveTimeout = parsed(v, ParseDuration) },
	},

	credentialKey(KeyHost, "KUBE_HOST"),
	credentialKey(KeyToken, "KUBE_TOKEN"),
	credentialKey(KeyClusterCACertificate, "KUBE_CLUSTER_CA_CERT_DATA"),
	credentialKey(KeyClientCertificate, "KUBE_CLIENT_CERT_DATA"),
	credentialKey(KeyClientKey, "KUBE_CLIENT_KEY_DATA"),
	credentialKey(KeyInsecure, "KUBE_INSECURE"),
	credentialKey(KeyTLSServerName, "KUBE_TLS_SERVER_NAME"),
	credentialKey(KeyProxyURL, "KUBE_PROXY_URL"),
	credentialKey(KeyUsername, "KUBE_USER", "KUBE_USERNAME"),
	credentialKey(KeyPassword, "KUBE_PASSWORD"),
	credentialKey(KeyConfigPath, "KUBE_CONFIG_PATH"),
	credentialKey(KeyConfigPaths, "KUBE_CONFIG_PATHS"),
	credentialKey(KeyConfigRaw),
	credentialKey(KeyConfigContext, "KUBE_CTX"),
	credentialKey(KeyConfigContextCluster, "KUBE_CTX_CLUSTER"),
	credentialKey(KeyConfigContextAuthInfo, "KUBE_CTX_AUTH_INFO"),
	credentialKey(KeyExec),
}
