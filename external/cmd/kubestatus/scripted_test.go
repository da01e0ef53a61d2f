package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// script returns how to answer the nth list or the nth watch, from 1, or nil to pass it to the real server.
type script func(watch bool, n int64) http.HandlerFunc

// scriptedServer stands in front of the real server, for the faults that it cannot be made to show.
type scriptedServer struct {
	setup                    *setup
	url, kubeconfig          string
	requests, watches, bytes atomic.Int64
}

func (s *setup) tlsServer(handler http.Handler, http2 bool) *httptest.Server {
	certificate, err := tls.X509KeyPair([]byte(s.Lab.Keys.Certificate), []byte(s.Lab.Keys.Key))
	labtest.Must(s.t, err)
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2, server.TLS = http2, &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	s.t.Cleanup(server.Close)
	return server
}

func (s *setup) scripted(answers script) *scriptedServer { return s.scriptedOver(true, answers) }

func (s *setup) scriptedOver(http2 bool, answers script) *scriptedServer {
	target, err := url.Parse(s.Lab.URL)
	labtest.Must(s.t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(s.Lab.Keys.Certificate))
	server := &scriptedServer{setup: s}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, proxy.ErrorLog = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}, log.New(io.Discard, "", 0)
	proxy.ModifyResponse = func(response *http.Response) error {
		response.Body = countedBody{response.Body, &server.bytes}
		return nil
	}
	server.url = s.tlsServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		n, watch := server.requests.Add(1)-server.watches.Load(), request.URL.Query().Has("watch")
		if watch {
			n = server.watches.Add(1)
		}
		if answers != nil {
			if answer := answers(watch, n); answer != nil {
				answer(writer, request)
				return
			}
		}
		proxy.ServeHTTP(writer, request)
	}), http2).URL
	server.kubeconfig = s.kubeconfig(server.url, lab.Subject)
	return server
}

func (s *scriptedServer) start(more keys) *run {
	query := keys{"config_path": s.kubeconfig}
	maps.Copy(query, more)
	return s.setup.start(query)
}

type countedBody struct {
	io.ReadCloser
	count *atomic.Int64
}

func (b countedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	b.count.Add(int64(n))
	return n, err
}

func always(answer http.HandlerFunc) script {
	return func(bool, int64) http.HandlerFunc { return answer }
}

// first answers that many lists, or watches, and passes the rest on.
func first(times int64, watches bool, answer http.HandlerFunc) script {
	return func(watch bool, n int64) http.HandlerFunc {
		if watch == watches && n <= times {
			return answer
		}
		return nil
	}
}

func statusJSON(code int) string {
	return fmt.Sprintf(`{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": %d, "message": "scripted"}`, code)
}

func refuse(code int, header ...string) http.HandlerFunc {
	return func(writer http.ResponseWriter, _ *http.Request) {
		writer.Header().Set("Content-Type", "application/json")
		if len(header) > 0 {
			writer.Header().Set(header[0], header[1])
		}
		writer.WriteHeader(code)
		_, _ = io.WriteString(writer, statusJSON(code))
	}
}

func reply(body string) http.HandlerFunc {
	return func(writer http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(writer, body) }
}

func cutAfter(body string) http.HandlerFunc {
	return func(writer http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(writer, body)
		writer.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
}

func hang(writer http.ResponseWriter, request *http.Request) {
	writer.(http.Flusher).Flush()
	<-request.Context().Done()
}

// relay passes bytes to the real server. Each connection that was open when silences grew says nothing more.
type relay struct {
	address  string
	silences atomic.Int64
}

func (s *setup) newRelay() *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	labtest.Must(s.t, err)
	s.t.Cleanup(func() { _ = listener.Close() })
	r := &relay{address: listener.Addr().String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if upstream, err := net.Dial("tcp", s.Lab.URL[len("https://"):]); err == nil {
				go r.forward(client, upstream, r.silences.Load())
				go r.forward(upstream, client, r.silences.Load())
			}
		}
	}()
	return r
}

func (r *relay) forward(from, to net.Conn, silencesAtOpen int64) {
	defer func() { _ = to.Close() }()
	buffer := make([]byte, 1<<16)
	for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
		if r.silences.Load() == silencesAtOpen {
			_, _ = to.Write(buffer[:n])
		}
	}
}
