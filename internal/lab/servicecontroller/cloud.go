package main

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	cloudprovider "k8s.io/cloud-provider"
	"k8s.io/cloud-provider/fake"
)

// fakeCloud has load balancers whose address depends on their scheme alone, so it needs no state.
type fakeCloud struct {
	*fake.Cloud
	delay time.Duration
}

// LoadBalancer implements cloudprovider.Interface.
func (c fakeCloud) LoadBalancer() (cloudprovider.LoadBalancer, bool) { return c, true }

// GetLoadBalancer finds one for each Service that has an address.
func (fakeCloud) GetLoadBalancer(_ context.Context, _ string, service *corev1.Service) (*corev1.LoadBalancerStatus, bool, error) {
	status := service.Status.LoadBalancer.DeepCopy()
	return status, len(status.Ingress) > 0, nil
}

// EnsureLoadBalancer takes the delay, then gives the address for the Service's scheme.
func (c fakeCloud) EnsureLoadBalancer(_ context.Context, _ string, service *corev1.Service, _ []*corev1.Node) (*corev1.LoadBalancerStatus, error) {
	time.Sleep(c.delay)
	// These are lab.SchemeAnnotation and the lab's two addresses.
	scheme := service.Annotations["service.beta.kubernetes.io/aws-load-balancer-scheme"]
	ip := map[string]string{"": "203.0.113.10", "internet-facing": "203.0.113.10", "internal": "10.0.0.10"}[scheme]
	if ip == "" {
		return nil, fmt.Errorf("unknown scheme %q", scheme)
	}
	return &corev1.LoadBalancerStatus{Ingress: []corev1.LoadBalancerIngress{{IP: ip}}}, nil
}

// EnsureLoadBalancerDeleted takes the delay, during which the controller's finalizer holds the Service.
func (c fakeCloud) EnsureLoadBalancerDeleted(context.Context, string, *corev1.Service) error {
	time.Sleep(c.delay)
	return nil
}
