package lab_test

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"

	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestDNSServerTakesOnlySignedUpdates(t *testing.T) {
	t.Parallel()
	server := labtest.NewLab(t).DNS
	record, err := dns.NewRR("www.example.com. 60 A 192.0.2.1")
	labtest.Must(t, err)
	for _, c := range []struct {
		secret string
		want   []string
	}{{"", nil}, {"d3Jvbmc=", nil}, {server.Secret, []string{"192.0.2.1"}}} {
		update := new(dns.Msg).SetUpdate("example.com.")
		update.Insert([]dns.RR{record})
		if c.secret != "" {
			update.SetTsig("lab.", dns.HmacSHA256, 300, time.Now().Unix())
		}
		_, _, err := (&dns.Client{TsigSecret: map[string]string{"lab.": c.secret}}).Exchange(update, server.Address())
		labtest.Must(t, err)
		labtest.Equal(t, "the record", labtest.Lookup(t, server.NameServer, "www.example.com", "A"), c.want)
	}
}

func TestLabEndsWithItsProcess(t *testing.T) {
	const envHold = "TEST_HOLD_LAB"
	if os.Getenv(envHold) != "" {
		l := labtest.NewLab(t)
		fmt.Println(l.URL, l.Dir)
		time.Sleep(time.Minute)
		return
	}
	t.Parallel()
	holder := exec.Command(os.Args[0], "-test.run="+t.Name())
	holder.Env = append(os.Environ(), envHold+"=1")
	stdout, err := holder.StdoutPipe()
	labtest.Must(t, err)
	labtest.Must(t, holder.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	labtest.Must(t, err)
	url, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
	left := func() (server, folder bool) {
		connection, refused := net.Dial("tcp", strings.TrimPrefix(url, "https://"))
		_, gone := os.Stat(dir)
		return refused == nil && connection.Close() == nil, gone == nil
	}
	if server, folder := left(); !server || !folder {
		t.Fatalf("the lab is not up: %s", line)
	}
	labtest.Must(t, holder.Process.Kill())
	_ = holder.Wait()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		server, folder := left()
		if !server && !folder {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("left behind: the server %t, its folder %t", server, folder)
		}
	}
}
