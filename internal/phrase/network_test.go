package phrase

import (
	"net"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// The errors come from real sockets, so this holds the numbers of whichever system it runs on.
func TestConnectionErrorsOfThisSystemAreRecognised(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	labtest.Must(t, err)
	client, err := net.Dial("tcp", listener.Addr().String())
	labtest.Must(t, err)
	server, err := listener.AcceptTCP()
	labtest.Must(t, err)
	labtest.Must(t, server.SetLinger(0))
	labtest.Must(t, server.Close())
	_, err = client.Read(make([]byte, 1))
	labtest.Equal(t, "a reset", NetworkError("it", err), "the connection to it was cut short")

	labtest.Must(t, client.Close())
	labtest.Must(t, listener.Close())
	_, err = net.Dial("tcp", listener.Addr().String())
	labtest.Equal(t, "a closed port", NetworkError("it", err), "it refused the connection")
}
