package lab

import (
	"context"
	"log"
	"net/http"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// What steers the fake cloud behind the service controller, and what it gives.
const (
	// SchemeAnnotation on a Service is "internet-facing", the default, or "internal". The cloud refuses any other value.
	SchemeAnnotation = "service.beta.kubernetes.io/aws-load-balancer-scheme"
	// CloudPublicIP is the address of every internet-facing load balancer.
	CloudPublicIP = "203.0.113.10"
	// CloudPrivateIP is the address of every internal load balancer.
	CloudPrivateIP = "10.0.0.10"
)

// What an object names to be served by Traefik, and what it gets.
const (
	// TraefikClass is the name of both its IngressClass and its GatewayClass.
	TraefikClass = "traefik"
	// TraefikIP is the address that it writes into each Ingress and Gateway, and on which it listens.
	TraefikIP = "127.0.0.1"
	// TraefikBackend is the TraefikService, of group traefik.io, by which an HTTPRoute reaches the backend.
	TraefikBackend = "backend@file"
)

// Outcome is what the stand-in controller does with a new load balancer.
type Outcome struct {
	Delay time.Duration
	// Addresses are the IPs and host names that it assigns.
	Addresses []string
	// Warning, if set, makes it fail with a Warning event of that message instead.
	Warning string
}

// Balance runs the stand-in load balancer controller in a namespace until stop is called.
// It serves each LoadBalancer Service, Ingress and Gateway once.
func (l *Lab) Balance(namespace string, outcome Outcome) (stop func()) {
	return l.Control(namespace, outcome.Delay, []Kind{Service, Ingress, Gateway}, func(kind Kind, object gjson.Result) error {
		switch {
		case kind == Service && object.Get("spec.type").Str != "LoadBalancer":
			return nil
		case outcome.Warning != "":
			return l.Record(object, "Warning", "SyncLoadBalancerFailed", outcome.Warning)
		}
		return l.Assign(kind, namespace, object.Get("metadata.name").Str, outcome.Addresses...)
	})
}

// Control calls reconcile once for each object of those kinds, delay after it appears, until stop is called.
func (l *Lab) Control(namespace string, delay time.Duration, kinds []Kind, reconcile func(Kind, gjson.Result) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, kind := range kinds {
		running.Go(func() {
			l.onEach(ctx, kind.Collection(namespace), func(object gjson.Result) {
				running.Go(func() {
					select {
					case <-ctx.Done():
					case <-time.After(delay):
						if err := reconcile(kind, object); err != nil {
							log.Printf("stand-in controller: %v", err)
						}
					}
				})
			})
		})
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// Record records an event of that type about an object.
func (l *Lab) Record(object gjson.Result, eventType, reason, message string) error {
	namespace := object.Get("metadata.namespace").Str
	_, err := l.Call(http.MethodPost, "/api/v1/namespaces/"+namespace+"/events", map[string]any{
		"metadata": map[string]string{"generateName": "event-"},
		"type":     eventType, "reason": reason, "message": message,
		"count": 1, "lastTimestamp": time.Now().UTC().Format(time.RFC3339),
		"involvedObject": map[string]string{
			"apiVersion": object.Get("apiVersion").Str, "kind": object.Get("kind").Str, "namespace": namespace,
			"name": object.Get("metadata.name").Str, "uid": object.Get("metadata.uid").Str,
		},
	})
	return err
}
