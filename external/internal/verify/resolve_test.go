package verify

import (
	"fmt"
	"net"
	"testing"

	"github.com/miekg/dns"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// serveDNS answers each "NAME TYPE" with its record's value, or with the error of that name, such as SERVFAIL.
func serveDNS(t *testing.T, answers map[string]string) (address string) {
	connection, err := net.ListenPacket("udp", "127.0.0.1:0")
	labtest.Must(t, err)
	server := &dns.Server{PacketConn: connection, Handler: dns.HandlerFunc(func(writer dns.ResponseWriter, request *dns.Msg) {
		question := request.Question[0].Name + " " + dns.TypeToString[request.Question[0].Qtype]
		reply := new(dns.Msg).SetRcode(request, dns.StringToRcode[answers[question]])
		reply.Authoritative = true
		if record, err := dns.NewRR(question + " " + answers[question]); err == nil && answers[question] != "" {
			reply.Answer = []dns.RR{record}
		}
		_ = writer.WriteMsg(reply)
	})}
	go func() { _ = server.ActivateAndServe() }()
	t.Cleanup(func() { _ = connection.Close() })
	return connection.LocalAddr().String()
}

func TestResolve(t *testing.T) {
	server := serveDNS(t, map[string]string{
		"four.example.com. A":   "192.0.2.1",
		"six.example.com. AAAA": "2001:db8::1",
		"none.example.com. A":   "NXDOMAIN", "none.example.com. AAAA": "NXDOMAIN",
		"half.example.com. A": "REFUSED", "half.example.com. AAAA": "2001:db8::1",
		"old.example.com. A": "192.0.2.1", "old.example.com. AAAA": "SERVFAIL",
		"blocked.example.com. A": "0.0.0.0",
	})
	for _, c := range []struct {
		name   string
		wanted protocol.Address
		want   string
	}{
		{"four", protocol.AddressIP, "[192.0.2.1] <nil>"},
		{"six", protocol.AddressAny, "[2001:db8::1] <nil>"},
		{"none", protocol.AddressIP, "[] none.example.com does not resolve: there is no such name"},
		{"half", protocol.AddressIP, "[] half.example.com does not resolve: the resolver gave no answer"},
		{"half", protocol.AddressIPv6, "[2001:db8::1] <nil>"},
		{"old", protocol.AddressIPv4, "[192.0.2.1] <nil>"},
		{"old", protocol.AddressIPv6, "[] old.example.com does not resolve: the resolver gave no answer"},
		{"blocked", protocol.AddressHostname, "[] blocked.example.com does not resolve: the resolver gave 0.0.0.0, as one that blocks the name does"},
	} {
		labtest.Equal(t, c.name, fmt.Sprint(newResolver(server, []protocol.Address{c.wanted})(t.Context(), c.name+".example.com")), c.want)
	}
}
