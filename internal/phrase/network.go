package phrase

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
)

// NetworkError says in a clause why peer could not be reached.
func NetworkError(peer string, err error) string {
	var lookup *net.DNSError
	var network net.Error
	text := err.Error()
	switch {
	case errors.As(err, &lookup):
		return fmt.Sprintf("the name %s does not resolve", lookup.Name)
	case errors.Is(err, errRefused):
		return peer + " refused the connection"
	case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, context.Canceled), errors.As(err, &network) && network.Timeout():
		return peer + " did not answer"
	case IsCutShort(err), strings.Contains(text, "http2: "), strings.Contains(text, "stream error"):
		return "the connection to " + peer + " was cut short"
	}
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		text = inner.Error()
	}
	return peer + " cannot be reached: " + OneLine(WithoutPasswords(text))
}

// IsCutShort reports whether the other side ended a connection that it had accepted.
func IsCutShort(err error) bool {
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, errReset) || errors.Is(err, errAborted)
}
