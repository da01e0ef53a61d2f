package protocol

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

// Result keys that only a query with KeyAll or KeyMinCount gets. Both are JSON inside a string.
const (
	ResultNames   = "names"
	ResultObjects = "objects"
)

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
	address, isNeeded := map[string]Address{
		ResultAddress: AddressAny, ResultIP: AddressIP, ResultIPs: AddressIP, ResultCIDRs: AddressIP,
		ResultIPv4: AddressIPv4, ResultIPv4s: AddressIPv4, ResultIPv6: AddressIPv6, ResultIPv6s: AddressIPv6,
		ResultHostname: AddressHostname, ResultHostnames: AddressHostname, ResultAWSLBName: AddressAWS, ResultAWSLBType: AddressAWS, ResultAWSRegion: AddressAWS,
	}[resultKey]
	return address, isNeeded
}
