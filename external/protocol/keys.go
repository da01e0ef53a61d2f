// Package protocol defines the query that the kubestatus program reads and the result that it writes.
//
// It is all that the program and the constructs share, and it imports only the standard library.
package protocol

// Query keys that say which object to read and what to wait for.
const (
	KeyKind            = "kind"
	KeyAPIVersion      = "api_version"
	KeyName            = "name"
	KeySelector        = "selector"
	KeyNamespace       = "namespace"
	KeyAddress         = "address"
	KeyAddressPath     = "address_path"
	KeyScope           = "scope"
	KeyCondition       = "condition"
	KeyFailCondition   = "fail_condition"
	KeyCheckGeneration = "check_generation"
	KeySettle          = "settle"
	KeyResolve         = "resolve"
	KeyResolver        = "resolver"
	KeyProbe           = "probe"
	KeyProbeHost       = "probe_host"
	KeyTimeout         = "timeout"
)

// Prefixes of the query keys that end in a field's name.
const (
	PrefixField = "field."
	PrefixMatch = "match."
	PrefixFail  = "fail."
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
	KeyConfigPaths           = "config_paths"
	KeyConfigContext         = "config_context"
	KeyConfigContextCluster  = "config_context_cluster"
	KeyConfigContextAuthInfo = "config_context_auth_info"
	KeyExec                  = "exec"
)

// Result keys. The lists and the status are JSON inside a string.
const (
	ResultAddress   = "address"
	ResultIP        = "ip"
	ResultIPs       = "ips"
	ResultIPv4      = "ipv4"
	ResultIPv4s     = "ipv4s"
	ResultIPv6      = "ipv6"
	ResultIPv6s     = "ipv6s"
	ResultCIDRs     = "cidrs"
	ResultHostname  = "hostname"
	ResultHostnames = "hostnames"
	ResultAWSLBName = "aws_lb_name"
	ResultAWSLBType = "aws_lb_type"
	ResultAWSRegion = "aws_region"
	ResultStatus    = "status"
	ResultName      = "name"
	ResultNamespace = "namespace"
	ResultUID       = "uid"
)

// ResultReady is the one key of a peek's result: "true" or "false".
const ResultReady = "ready"

// Environment variables.
const (
	// EnvQuery holds the query of "kubestatus gate".
	EnvQuery = "KUBESTATUS_QUERY"
	// EnvTimeout overrides the timeout of every query.
	EnvTimeout = "KUBESTATUS_TIMEOUT"
	// EnvProgram names a ready program, so that the constructs build none.
	EnvProgram = "KUBESTATUS_PROGRAM"
)

// Limits of a query.
const (
	MaxQueryBytes = 1 << 20
	MaxFields     = 256
	MaxPathBytes  = 4 << 10
)

// WaitKeys lists the query keys that are neither credentials nor about a named field.
func WaitKeys() []string {
	return []string{
		KeyKind, KeyAPIVersion, KeyName, KeySelector, KeyNamespace, KeyAddress, KeyAddressPath, KeyScope,
		KeyCondition, KeyFailCondition, KeyCheckGeneration, KeySettle, KeyResolve, KeyResolver, KeyProbe,
		KeyProbeHost, KeyTimeout,
	}
}

// FieldPrefixes lists the prefixes of the keys that end in a field's name.
func FieldPrefixes() []string {
	return []string{PrefixField, PrefixMatch, PrefixFail}
}

// CredentialKeys lists the query keys that say how to reach the cluster.
func CredentialKeys() []string {
	return []string{
		KeyHost, KeyToken, KeyClusterCACertificate, KeyClientCertificate, KeyClientKey, KeyInsecure,
		KeyTLSServerName, KeyProxyURL, KeyUsername, KeyPassword, KeyConfigPath, KeyConfigPaths,
		KeyConfigContext, KeyConfigContextCluster, KeyConfigContextAuthInfo, KeyExec,
	}
}

// ResultKeys lists the keys that every result has.
func ResultKeys() []string {
	return []string{
		ResultAddress, ResultIP, ResultIPs, ResultIPv4, ResultIPv4s, ResultIPv6, ResultIPv6s, ResultCIDRs,
		ResultHostname, ResultHostnames, ResultAWSLBName, ResultAWSLBType, ResultAWSRegion, ResultStatus,
		ResultName, ResultNamespace, ResultUID,
	}
}

// AddressFor returns the address that must be awaited for a result key to have a value, if there is one.
func AddressFor(resultKey string) (Address, bool) {
	switch resultKey {
	case ResultAddress:
		return AddressAny, true
	case ResultIP, ResultIPs, ResultCIDRs:
		return AddressIP, true
	case ResultIPv4, ResultIPv4s:
		return AddressIPv4, true
	case ResultIPv6, ResultIPv6s:
		return AddressIPv6, true
	case ResultHostname, ResultHostnames:
		return AddressHostname, true
	case ResultAWSLBName, ResultAWSLBType, ResultAWSRegion:
		return AddressAWS, true
	}
	return "", false
}
