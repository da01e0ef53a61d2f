// Package lab runs a local stack for the demo, the tests and the benchmark: a real etcd and kube-apiserver, a DNS
// server, and on request a stand-in load balancer controller or real ones. All of it is on loopback, on free ports, and
// ends with this process.
package lab

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"k8s.io/client-go/rest"
)

// Lab is a running local stack.
type Lab struct {
	// Dir holds the lab's files, and is removed when it stops.
	Dir string
	// URL is the API server's address.
	URL string
	// Kubeconfig is a file that reaches the API server as Subject.
	Kubeconfig string
	// Keys are the API server's, which also accepts them from a client.
	Keys KeyPair
	DNS  *DNSServer

	client *rest.RESTClient
	// alive ends at Stop, and every server with it.
	alive   context.Context
	end     func()
	running sync.WaitGroup
	// apiServer is kept to start the same one again.
	apiServer     Server
	stopAPIServer func()
}

// The API server's users. Each one's token is its name.
const (
	// Admin may do anything, and is left out of Requests.
	Admin = "admin"
	// Subject may do anything.
	Subject = "subject"
	// Reader may do only what a role grants it.
	Reader = "reader"
)

// Start brings the stack up. Ending ctx gives up on starting; it does not stop a lab that has started.
func Start(ctx context.Context) (*Lab, error) {
	dir, err := os.MkdirTemp("", "kubestatus-lab-")
	if err != nil {
		return nil, err
	}
	l := &Lab{Dir: dir}
	l.alive, l.end = context.WithCancel(context.Background())
	for _, step := range []func(context.Context) error{l.startDirCleanup, l.startCluster, l.startDNS, l.configureTerraform} {
		if err := step(ctx); err != nil {
			l.Stop()
			return nil, errors.Join(errors.New("the lab did not start"), err)
		}
	}
	return l, nil
}

// Stop ends every server and removes Dir.
func (l *Lab) Stop() {
	l.end()
	l.running.Wait()
	_ = os.RemoveAll(l.Dir)
}

func (l *Lab) file(name string) string { return filepath.Join(l.Dir, name) }

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}
