package protocol

import (
	"cmp"
	"fmt"
	"math"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/spelling"
)

// ParseDuration reads 90s, 10m or bare seconds.
func ParseDuration(text string) (time.Duration, error) {
	spelled := strings.ToLower(trim(text))
	if seconds, err := strconv.ParseFloat(spelled, 64); err == nil && seconds >= 0 && seconds < math.MaxInt32 {
		return time.Duration(seconds * float64(time.Second)), nil
	}
	// This joins "1 m 30 s", but leaves "1 30s" to be refused.
	duration, err := time.ParseDuration(regexp.MustCompile(`\s*([a-zµ]+)\s*`).ReplaceAllString(spelled, "$1"))
	if err != nil || duration < 0 {
		return 0, fmt.Errorf("%q is not a duration, such as 90s, 10m or 300", shorten(text))
	}
	return duration, nil
}

// ParseBool reads true or false in any letter case, and the other spellings that the kubernetes provider takes.
func ParseBool(text string) (bool, error) {
	value, err := strconv.ParseBool(strings.ToLower(trim(text)))
	if err != nil {
		return false, fmt.Errorf("%q is not true or false", shorten(text))
	}
	return value, nil
}

// value is one key's text, which is "" if the key is unset and has no default.
type value struct {
	parser    *parser
	key, text string
}

func (p *parser) value(key string) value {
	return value{p, key, cmp.Or(p.values[key], KeyCalled(key).Default)}
}

func (v value) refuse(format string, args ...any) { v.parser.refuse(shorten(v.key), format, args...) }

// isTooLong refuses a path, a selector or an expression that is.
func (v value) isTooLong() bool {
	if len(v.text) > MaxPathBytes {
		v.refuse("is longer than the limit of 4 KiB")
	}
	return len(v.text) > MaxPathBytes
}

// count is 0 only when unset.
func (v value) count() int {
	return parsed(v, func(text string) (int, error) {
		count, err := strconv.ParseFloat(text, 64)
		if err != nil || count < 1 || count > MaxObjects || count != math.Trunc(count) {
			return 0, fmt.Errorf("%q is not a whole number from 1 to %d", shorten(text), MaxObjects)
		}
		return int(count), nil
	})
}

func parsed[T any](v value, parse func(string) (T, error)) T {
	result, err := parse(v.text)
	if err != nil && v.text != "" {
		v.refuse("%v", err)
	}
	return result
}

func oneOf[T ~string](v value, word string, choices []T) T {
	for _, choice := range choices {
		if spelling.Fold(string(choice)) == spelling.Fold(word) {
			return choice
		}
	}
	v.refuse("%q is not one of %s", shorten(word), strings.Join(words(choices), ", "))
	return ""
}

func (v value) list() []string {
	switch items := slices.DeleteFunc(lists.Map(strings.Split(v.text, ","), trim), func(item string) bool { return item == "" }); {
	case len(items) > MaxFields:
		v.refuse("has more than the limit of %d entries", MaxFields)
	case len(items) == 0 && v.text != "":
		v.refuse("has only commas")
	default:
		return items
	}
	return nil
}

func (v value) addresses() []Address {
	var addresses []Address
	for _, word := range v.list() {
		if address := oneOf(v, word, Addresses()); !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	if len(addresses) > 1 && slices.Contains(addresses, AddressNone) {
		v.refuse("none cannot be combined with an address")
	}
	return addresses
}

func (v value) conditions() []Condition {
	var conditions []Condition
	for _, item := range v.list() {
		name, status, valued := strings.Cut(item, "=")
		if !valued {
			status = "True"
		}
		if name = trim(name); name == "" || strings.ContainsAny(name, "! \t") {
			v.refuse("%q is not a condition, such as Ready or Stalled=False", shorten(item))
			continue
		}
		conditions = append(conditions, Condition{name, oneOf(v, trim(status), []string{"True", "False", "Unknown"})})
	}
	return conditions
}

func (v value) resolver() string {
	if ip, err := netip.ParseAddr(v.text); err == nil {
		return netip.AddrPortFrom(ip, 53).String()
	}
	if host, port, _ := net.SplitHostPort(v.text); v.text != "" && (host == "" || !isPort(port)) {
		v.refuse("%q is not host:port, such as 192.0.2.53:53", shorten(v.text))
	}
	return v.text
}

func isPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port > 0
}

func (v value) probe() string {
	// The URL is never quoted, since it may hold a password.
	switch target, err := url.Parse(strings.ReplaceAll(v.text, ProbePlaceholder, "address.invalid")); {
	case v.text == "":
	case err != nil || target.Hostname() == "" || !slices.Contains([]string{"http", "https", "tcp"}, target.Scheme):
		v.refuse("is not a URL such as http://{address}/healthz, https://{address} or tcp://{address}:5432")
	case (target.Scheme == "tcp" || target.Port() != "") && !isPort(target.Port()):
		v.refuse("needs a port from 1 to 65535, as in %s://{address}:5432", target.Scheme)
	}
	return v.text
}

func (v value) probeHost() string {
	if target, err := url.Parse("//" + v.text); err != nil || target.Host != v.text {
		v.refuse("is not a host name, such as app.example.com")
	}
	return v.text
}

func (v value) wholeNumber() int64 {
	number, err := strconv.ParseInt(cmp.Or(v.text, "0"), 10, 64)
	if err != nil || number < 0 {
		v.refuse("%q is not a whole number", shorten(v.text))
	}
	return number
}
