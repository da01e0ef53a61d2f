package dns

import (
	"net/netip"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

func addressesOf(target Target, recordType Type) *[]*string {
	if recordType == AAAA {
		return new(check.OrZero(target.Ipv6s()))
	}
	return new(check.OrZero(target.Ipv4s()))
}

// addressContent is for an A or AAAA record.
func addressContent(scope constructs.Construct, recordType Type, target Target) (content, error) {
	switch target.(type) {
	case joined, listed:
		return checkedAddressContent(scope, recordType, target)
	}
	c := content{recordType: recordType, values: block.NewLocal(scope, "values", addressesOf(target, recordType))}
	c.require(tf.Exprf("length(%s) > 0", c.values.Ref), noValues)
	return c, nil
}

// checkedAddressContent is for Targets and Values, which may hold repeats, or text that is no address.
func checkedAddressContent(scope constructs.Construct, recordType Type, target Target) (content, error) {
	c := content{recordType: recordType}
	var lists []any
	for _, part := range partsOf(target) {
		lists = append(lists, addressesOf(part, recordType))
	}
	given := block.NewLocal(scope, "targets", lists).Ref
	c.require(tf.Exprf("alltrue([for list in %s : length(list) > 0])", given), "one of the targets has no address, and the record would have only the others'.")

	// Terraform's cidrhost allows leading zeros in IPv4, and gives IPv6 as a server will return it.
	spelled, isValid, problem := "trimspace(a)", `cidrhost("${a}/32", 0) == a && !strcontains(a, ":")`, "is not an IPv4 address; set Type for anything else"
	if recordType == AAAA {
		spelled, isValid, problem = `try(cidrhost("${trimspace(a)}/128", 0), a)`, `strcontains(cidrhost("${a}/128", 0), ":")`, "is not an IPv6 address"
	}
	c.values = block.NewLocal(scope, "values", tf.Exprf("distinct([for a in flatten(%s) : %s])", given, spelled))
	c.require(tf.Exprf("alltrue([for a in %s : try(%s, false)])", c.values.Ref, isValid), "a value "+problem+".")
	return c, refuseLiterals(target, func(literal string) bool {
		ip, err := netip.ParseAddr(strings.TrimSpace(literal))
		return err == nil && ip.Zone() == "" && !ip.Is4In6() && ip.Is6() == (recordType == AAAA)
	}, problem)
}
