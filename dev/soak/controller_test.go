package soak

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

const (
	// The lag outlasts a quick apply, so one that does not hold ends with the old address.
	lag         = 3 * time.Second
	moveTimeout = 6 * time.Second
	waitTimeout = 10 * time.Second
	tick        = 150 * time.Millisecond

	rejectedScheme = "rejected"
	brokenImage    = "broken"
)

// controller stands in for a cloud's controller of Service web, and for the rollouts of Deployment web.
type controller struct {
	space *labtest.Space

	mutex sync.Mutex
	// balancer is the Service and the scheme for which it made address, and wanted is those that it last saw.
	balancer, wanted, address string
	made                      int
	// version is the Service's when it last looked.
	version string
	// due is when it will act on what it last saw, or zero.
	due time.Time
	// rollout is the Deployment and the generation that it last saw.
	rollout string
}

func startController(t *testing.T, space *labtest.Space) *controller {
	c := &controller{space: space}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(tick) {
			// An error is a missing object or a server that is restarting, and the next round tries again.
			_, _ = c.serve(), c.rollOut()
		}
	})
	t.Cleanup(func() { cancel(); running.Wait() })
	return c
}

func (c *controller) serve() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	service, err := c.space.Lab.Call(http.MethodGet, lab.Service.Collection(c.space.Name)+"/web", nil)
	if err != nil {
		c.due = time.Time{}
		c.wanted = ""
		return err
	}
	if deleted := service.Get("metadata.deletionTimestamp"); deleted.Exists() {
		if time.Since(deleted.Time()) > lag {
			_, err = c.space.Lab.Call(http.MethodPatch, lab.Service.Collection(c.space.Name)+"/web", `{"metadata": {"finalizers": null}}`)
		}
		return err
	}
	uid, scheme := service.Get("metadata.uid").Str, service.Get("metadata.annotations").Map()[lab.SchemeAnnotation].Str
	isNew := !strings.HasPrefix(c.balancer, uid)
	if wanted := uid + scheme; wanted != c.wanted {
		c.wanted, c.due = wanted, time.Now().Add(lag)
		if isNew {
			// With no old address to be mistaken for the new one, a long lag would show nothing.
			c.due = time.Now().Add(lag / 3)
		}
	}
	// As a real controller does, it tries a rejected Service again after any edit.
	if version := service.Get("metadata.resourceVersion").Str; scheme == rejectedScheme && c.due.IsZero() && version != c.version {
		c.due = time.Now().Add(lag)
	}
	c.version = service.Get("metadata.resourceVersion").Str
	if c.due.IsZero() || time.Now().Before(c.due) {
		return nil
	}
	if scheme != rejectedScheme && c.balancer != c.wanted {
		c.balancer = c.wanted
		c.newAddress()
	}
	// Kubernetes' service controller writes no status for a Service that it rejects.
	if scheme == rejectedScheme {
		err = c.space.Lab.Record(service, "Warning", "SyncLoadBalancerFailed", "no such scheme")
	} else if err = c.assign(); err == nil {
		err = c.space.Lab.Record(service, "Normal", "EnsuredLoadBalancer", "Ensured load balancer")
	}
	if err == nil {
		c.due = time.Time{}
	}
	return err
}

func (c *controller) newAddress() {
	c.made++
	c.address = fmt.Sprint("192.0.2.", c.made)
}

func (c *controller) assign() error {
	return c.space.Lab.Assign(lab.Service, c.space.Name, "web", c.address)
}

// rollOut answers a generation in the round after the one that saw it. A broken image misses its deadline at once.
func (c *controller) rollOut() error {
	path := lab.Deployment.Collection(c.space.Name) + "/web"
	deployment, err := c.space.Lab.Call(http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	generation, seen := deployment.Get("metadata.generation").Raw, c.rollout
	switch c.rollout = deployment.Get("metadata.uid").Str + generation; {
	case deployment.Get("metadata.deletionTimestamp").Exists():
		// The typed resource deletes in the foreground, and the lab runs no garbage collector.
		_, err = c.space.Lab.Call(http.MethodPatch, path, `{"metadata": {"finalizers": null}}`)
	case seen == c.rollout && deployment.Get("status.observedGeneration").Raw != generation:
		progress := `"replicas": 1, "conditions": [{"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]`
		if deployment.Get("spec.template.spec.containers.0.image").Str == brokenImage {
			progress = `"replicas": 2, "conditions": [{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]`
		}
		_, err = c.space.Lab.Call(http.MethodPatch, path+"/status", fmt.Sprintf(
			`{"status": {"observedGeneration": %s, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1, %s}}`, generation, progress))
	}
	return err
}

// isBusy reports whether the Service has an edit that the controller has yet to act on.
func (c *controller) isBusy() bool {
	_ = c.serve()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return !c.due.IsZero()
}

// settle returns the address that the Service ends up with.
func (c *controller) settle() string {
	for c.isBusy() {
		time.Sleep(tick)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.address
}

// hasBalancer needs the mutex.
func (c *controller) hasBalancer() bool { return c.wanted != "" && c.wanted == c.balancer }

// drift gives the Service another address at once.
func (c *controller) drift() error {
	c.settle()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.hasBalancer() {
		return nil
	}
	c.newAddress()
	return c.assign()
}

// vanish takes the Service's address away. Another comes after the lag.
func (c *controller) vanish() error {
	c.settle()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.hasBalancer() {
		return nil
	}
	c.newAddress()
	c.due = time.Now().Add(lag)
	_, err := c.space.Lab.Call(http.MethodPatch, lab.Service.Collection(c.space.Name)+"/web/status", `{"status": {"loadBalancer": {"ingress": null}}}`)
	return err
}
