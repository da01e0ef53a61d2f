package verify

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/kubestatus/kubestatus/external/internal/status"
	"github.com/kubestatus/kubestatus/internal/phrase"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// ErrNoRoute is a probe that this machine cannot send, which shows nothing about the address.
var ErrNoRoute = errors.New("this machine has no route to it")

// all probes one address of each family, but for a family that cannot be reached from here. Some address must answer.
func (p Prober) all(ctx context.Context, verdict status.Verdict) (notes []string, err error) {
	for _, address := range verdict.ToProbe {
		if err := p(ctx, address); errors.Is(err, ErrNoRoute) {
			notes = append(notes, fmt.Sprintf("%s is not probed, since %s.", address, ErrNoRoute))
		} else if err != nil {
			return notes, err
		}
	}
	if len(notes) == len(verdict.ToProbe) {
		if err := p(ctx, verdict.Address); err != nil {
			return nil, err
		}
	}
	return notes, nil
}

func newProber(template, host string) Prober {
	return func(ctx context.Context, address string) error {
		err := probe(ctx, template, host, address)
		if err != nil && strings.Contains(template, protocol.ProbePlaceholder) && lacksRoute(address) {
			return fmt.Errorf("%s cannot be probed: %w", address, ErrNoRoute)
		}
		return err
	}
}

// lacksRoute asks the kernel: connecting a UDP socket sends nothing, and fails only for want of a route.
func lacksRoute(address string) bool {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		return false
	}
	const anyPort = 9
	socket, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, anyPort)))
	if err == nil {
		_ = socket.Close()
	}
	return err != nil
}

// probe returns nil if the URL, with address filled in, answers. Its error shows no password and no query string.
func probe(ctx context.Context, template, host, address string) error {
	if strings.Contains(address, ":") {
		address = "[" + address + "]"
	}
	target, err := url.Parse(strings.ReplaceAll(template, protocol.ProbePlaceholder, address))
	if err != nil {
		return fmt.Errorf("the URL is not valid with the address %s", address)
	}
	shown := target.Scheme + "://" + target.Host + target.EscapedPath()
	ctx, cancel := context.WithTimeout(ctx, attemptLimit)
	defer cancel()

	code, err := fetch(ctx, target, host)
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%s has a certificate that is not trusted (%s); probe_host sets the name to expect",
			shown, strings.TrimPrefix(untrusted.Err.Error(), "x509: "))
	}
	if err != nil {
		return errors.New(phrase.NetworkError(shown, err))
	}
	if code >= http.StatusBadRequest {
		return fmt.Errorf("%s answered %d %s", shown, code, http.StatusText(code))
	}
	return nil
}

// fetch uses no proxy, which would connect to the Host header's name instead of the address.
func fetch(ctx context.Context, target *url.URL, host string) (code int, err error) {
	if target.Scheme == "tcp" {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", target.Host)
		if err != nil {
			return 0, err
		}
		return 0, connection.Close()
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return 0, err
	}
	request.Host = host
	client := &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport: &http.Transport{
				DisableKeepAlives: true,
				TLSClientConfig:   &tls.Config{ServerName: (&url.URL{Host: host}).Hostname()},
			},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax: 1,
		Backoff:  func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return 100 * time.Millisecond },
		// The user is told of a bad answer; only a lost connection is tried again unseen.
		CheckRetry: func(ctx context.Context, _ *http.Response, err error) (bool, error) {
			return err != nil && ctx.Err() == nil, nil
		},
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	_ = response.Body.Close()
	return response.StatusCode, nil
}
