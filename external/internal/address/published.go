package address

import (
	"fmt"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// Published is what an object holds where its addresses belong.
type Published struct {
	List
	// internalNames are the host names that mean something only inside the cluster's network.
	internalNames []string

	// Each of these stands where an address should, so that the rest would be half a list: text that is no address,
	// CIDRs that cover more than one, and the member names of entries whose shape is unknown.
	Unreadable, Ranges, Shapes []string
	// PassedOver is text that is meant to be no IP or host name, such as a Gateway's NamedAddress or 0.0.0.0.
	PassedOver []string
	// PortErrors has a clause for each port on which the controller reports an error.
	PortErrors []string
}

// IsExpected reports whether the object asks for a load balancer. A Service of another type than LoadBalancer does not.
func IsExpected(kind kinds.Kind, spec gjson.Result) bool {
	return kind.IsBalancer() && (kind.Name != "Service" || spec.Get("type").Str == "LoadBalancer")
}

// Read takes the addresses from a value: text, an entry of a known shape, or a list of those.
func Read(value gjson.Result) Published {
	var p Published
	p.collect(value)
	return p
}

// Within returns the addresses in scope, in the same order.
func (p *Published) Within(scope protocol.Scope) List {
	kept := p.within(scope)
	if scope == protocol.ScopePublic {
		kept.Hostnames = slices.DeleteFunc(kept.Hostnames, func(name string) bool { return slices.Contains(p.internalNames, name) })
	}
	return kept
}

func (p *Published) collect(value gjson.Result) {
	switch {
	case value.IsArray():
		for _, entry := range value.Array() {
			p.collect(entry)
		}
	case value.IsObject():
		p.addEntry(value.Map())
	default:
		for _, text := range splitAtCommas(value.String()) {
			p.addText(strings.TrimSpace(text))
		}
	}
}

// splitAtCommas leaves whole a URL whose commas are in its password or its path.
func splitAtCommas(text string) []string {
	if link, err := url.Parse(strings.TrimSpace(text)); err == nil && strings.Count(text, "://") == 1 && link.Host != "" && !strings.Contains(link.Host, ",") {
		return []string{text}
	}
	return strings.Split(text, ",")
}

// addEntry reads the shapes of a Service's and an Ingress's entries, a Gateway's, a Node's, and their like.
func (p *Published) addEntry(entry map[string]gjson.Result) {
	for _, port := range entry["ports"].Array() {
		if problem := port.Get("error").Str; problem != "" {
			p.PortErrors = append(p.PortErrors, phrase.OneLine(fmt.Sprintf("port %s has the error %s", port.Get("port"), problem)))
		}
	}
	has := func(name string) bool { return entry[name].String() != "" }
	switch entryType := entry["type"].Str; {
	case has("ip") || has("hostname"):
		p.collect(entry["ip"])
		p.addHost(entry["hostname"].String())
	case has("value") && entryType != "" && entryType != "IPAddress" && entryType != "Hostname":
		p.PassedOver = append(p.PassedOver, entry["value"].String())
	case has("address") && (entryType == "Hostname" || entryType == "InternalDNS"):
		p.addHost(entry["address"].String())
		p.internalNames = append(p.internalNames, strings.TrimSuffix(entry["address"].String(), "."))
	case has("value") && entryType == "Hostname":
		p.addHost(entry["value"].String())
	case has("value") || has("address") || has("host"):
		p.collect(entry[lists.Filter([]string{"value", "address", "host"}, has)[0]])
	default:
		names, details := slices.Sorted(maps.Keys(entry)), []string{"ports", "port", "ipMode", "type"}
		if slices.ContainsFunc(lists.Filter(names, has), func(name string) bool { return !slices.Contains(details, name) }) {
			p.Shapes = append(p.Shapes, phrase.OneLine(phrase.ListOf(names)))
		}
	}
}

// addText reads a string that nothing declares to be a host name.
func (p *Published) addText(text string) {
	prefix, prefixErr := netip.ParsePrefix(text)
	host, port, hostPortErr := net.SplitHostPort(text)
	link, linkErr := url.Parse(text)
	switch {
	case text == "":
	case prefixErr == nil && prefix.IsSingleIP():
		p.addHost(prefix.Addr().String())
	case prefixErr == nil:
		p.Ranges = append(p.Ranges, text)
	case linkErr == nil && link.Hostname() != "":
		p.addHost(link.Hostname())
	case hostPortErr == nil && host != "" && port != "" && strings.Trim(port, "0123456789") == "":
		p.addHost(host)
	case !strings.ContainsAny(strings.TrimRight(text, "."), ".:") && text != "localhost":
		// A lone word is far more often a placeholder, such as "pending", than a host.
		p.Unreadable = append(p.Unreadable, text)
	default:
		p.addHost(text)
	}
}

func (p *Published) addHost(text string) {
	text = strings.TrimSpace(text)
	name := strings.TrimSuffix(text, ".")
	ip, err := netip.ParseAddr(strings.Trim(name, "[]"))
	switch {
	case text == "":
	case err == nil && IsAssignable(ip):
		p.IPs = append(p.IPs, ip.Unmap())
	case err == nil && ip.Unmap().IsUnspecified():
		p.PassedOver = append(p.PassedOver, text)
	case isHostname(name):
		p.Hostnames = append(p.Hostnames, name)
	default:
		p.Unreadable = append(p.Unreadable, text)
	}
}

// IsAssignable reports whether one host can have the IP. No multicast or broadcast address counts, nor any in 0.0.0.0/8.
func IsAssignable(ip netip.Addr) bool {
	ip = ip.Unmap()
	isReserved := ip.Is4() && (ip.As4()[0] == 0 || ip.As4() == [4]byte{255, 255, 255, 255})
	return !isReserved && !ip.IsUnspecified() && !ip.IsMulticast() && ip.Zone() == ""
}

func isHostname(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if label == "" || strings.Trim(label, allowed) != "" || label[0] == '-' {
			return false
		}
	}
	// A last label with no letter means a mistyped IP, or a range such as 192.0.2.10-20.
	return len(name) <= 253 && strings.Trim(labels[len(labels)-1], "0123456789-") != ""
}
