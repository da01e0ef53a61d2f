package protocol

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"net/url"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ParseDuration reads 90s, 10m or bare seconds.
func ParseDuration(text string) (time.Duration, error) {
	spelled := strings.ToLower(trim(text))
	if seconds, err := strconv.ParseFloat(spelled, 64); err == nil && seconds >= 0 && seconds < math.MaxInt32 {
		return time.Duration(seconds * float64(time.Second)), nil
	}
	duration, err := time.ParseDuration(joinUnits(spelled))
	if err != nil || duration < 0 {
		return 0, fmt.Errorf("%q is not a duration, such as 90s, 10m or 300", shorten(text))
	}
	return duration, nil
}

// joinUnits turns "1 m 30 s" into "1m30s", but leaves "1 30s" to be refused.
func joinUnits(text string) string {
	var joined strings.Builder
	afterDigit := false
	for _, word := range strings.Fields(text) {
		if afterDigit && (word[0] < 'a' || word[0] > 'z') {
			return text
		}
		joined.WriteString(word)
		afterDigit = word[len(word)-1] <= '9'
	}
	return joined.String()
}

// ParseBool reads true or false in any letter case, and the other spellings that the kubernetes provider takes.
func ParseBool(text string) (bool, error) {
	value, err := strconv.ParseBool(strings.ToLower(trim(text)))
	if err != nil {
		return false, fmt.Errorf("%q is not true or false", shorten(text))
	}
	return value, nil
}

func (p *parser) duration(key string, unset time.Duration) time.Duration {
	return parsed(p, key, unset, ParseDuration)
}

func (p *parser) boolean(key string, unset bool) bool {
	return parsed(p, key, unset, ParseBool)
}

func parsed[T any](p *parser, key string, unset T, parse func(string) (T, error)) T {
	if p.values[key] == "" {
		return unset
	}
	value, err := parse(p.values[key])
	if err != nil {
		p.refuse(key, "%v", err)
	}
	return value
}

func oneOf[T ~string](p *parser, key, word string, choices []T) T {
	var names []string
	for _, choice := range choices {
		if fold(string(choice)) == fold(word) {
			return choice
		}
		names = append(names, string(choice))
	}
	p.refuse(key, "%q is not one of %s", shorten(word), strings.Join(names, ", "))
	return ""
}

func (p *parser) list(key string) []string {
	var items []string
	for item := range strings.SplitSeq(p.values[key], ",") {
		if item = trim(item); item == "" {
			continue
		}
		if len(items) == MaxFields {
			p.refuse(key, "has more than the limit of %d entries", MaxFields)
			return nil
		}
		items = append(items, item)
	}
	if len(items) == 0 && p.values[key] != "" {
		p.refuse(key, "has only commas")
	}
	return items
}

func (p *parser) addresses() []Address {
	var addresses []Address
	for _, word := range p.list(KeyAddress) {
		if address := oneOf(p, KeyAddress, word, Addresses()); !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	if len(addresses) > 1 && slices.Contains(addresses, AddressNone) {
		p.refuse(KeyAddress, "none cannot be combined with an address")
	}
	return addresses
}

func (p *parser) conditions(key string) []Condition {
	var conditions []Condition
	for _, item := range p.list(key) {
		name, status, valued := strings.Cut(item, "=")
		if !valued {
			status = "True"
		}
		if name = trim(name); name == "" || strings.ContainsAny(name, "! \t") {
			p.refuse(key, "%q is not a condition, such as Ready or Stalled=False", shorten(item))
			continue
		}
		conditions = append(conditions, Condition{name, oneOf(p, key, trim(status), []string{"True", "False", "Unknown"})})
	}
	return conditions
}

func (p *parser) path(key string) string {
	path := p.values[key]
	if len(path) > MaxPathBytes {
		p.refuse(shorten(key), "is longer than the limit of 4 KiB")
	} else if !balanced(path) {
		p.refuse(shorten(key), "%s has a bracket or a quote without its partner", shorten(path))
	}
	return path
}

func balanced(path string) bool {
	const openers, closers = "[({", "])}"
	var open []byte
	var quote byte
	for i := 0; i < len(path); i++ {
		switch c := path[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case len(open) > 0 && (c == '"' || c == '\''):
			quote = c
		case strings.IndexByte(openers, c) >= 0:
			open = append(open, closers[strings.IndexByte(openers, c)])
		case strings.IndexByte(closers, c) >= 0:
			if len(open) == 0 || open[len(open)-1] != c {
				return false
			}
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

func expressionProblem(text string) string {
	tree, err := syntax.Parse(text, syntax.Perl)
	var wrong *syntax.Error
	if errors.As(err, &wrong) {
		return fmt.Sprintf("%q is not an RE2 regular expression: %s", shorten(text), wrong.Code)
	}
	// Counted repeats multiply when compiled, so a short text can still take gigabytes.
	if expandedSize(tree) > MaxPathBytes {
		return "is longer than the limit of 4 KiB once its repeats are written out"
	}
	return ""
}

func expandedSize(tree *syntax.Regexp) int {
	size := 0
	for _, part := range tree.Sub {
		size += expandedSize(part)
	}
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	return max(size, 1) * max(tree.Min, tree.Max, 1)
}

func (p *parser) resolver() string {
	text := p.values[KeyResolver]
	if text == "" {
		return ""
	}
	if ip, err := netip.ParseAddr(text); err == nil {
		return netip.AddrPortFrom(ip, 53).String()
	}
	host, port, err := net.SplitHostPort(text)
	if err != nil || host == "" || !isPort(port) {
		p.refuse(KeyResolver, "%q is not host:port, such as 192.0.2.53:53", shorten(text))
	}
	return text
}

func isPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port > 0
}

func (p *parser) probe() string {
	text := p.values[KeyProbe]
	if text == "" {
		return ""
	}
	// The URL is never quoted, since it may hold a password.
	filled := strings.ReplaceAll(text, ProbePlaceholder, "address.invalid")
	target, err := url.Parse(filled)
	switch {
	case err != nil || target.Hostname() == "" || !slices.Contains([]string{"http", "https", "tcp"}, target.Scheme):
		p.refuse(KeyProbe, "is not a URL such as http://{address}/healthz, https://{address} or tcp://{address}:5432")
	case (target.Scheme == "tcp" || target.Port() != "") && !isPort(target.Port()):
		p.refuse(KeyProbe, "needs a port from 1 to 65535, as in %s://{address}:5432", target.Scheme)
	}
	return text
}

func (p *parser) probeHost() string {
	text := p.values[KeyProbeHost]
	if target, err := url.Parse("//" + text); err != nil || target.Host != text {
		p.refuse(KeyProbeHost, "is not a host name, such as app.example.com")
	}
	return text
}
