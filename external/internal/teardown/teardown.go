// Package teardown says which objects a destroy must outlast. It does no I/O.
//
// Each cloud has finalizers of its own, so it knows none by name.
package teardown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// costly has the kinds that stand for a balancer, a volume or a machine in a cloud, or for a part of one.
var costly = []string{
	"services", "ingresses.networking.k8s.io", "gateways.gateway.networking.k8s.io",
	"servicenetworkendpointgroups.networking.gke.io", "targetgroupbindings.elbv2.k8s.aws",
	"persistentvolumeclaims", "persistentvolumes",
	"nodes", "nodeclaims.karpenter.sh", "machines.cluster.x-k8s.io", "machines.machine.openshift.io",
}

// IsCostly reports whether an object of the kind may keep something in a cloud, whoever made it.
func IsCostly(kind kinds.Kind) bool { return slices.Contains(costly, kind.Resource()) }

// NeedsWholeObjects reports whether the metadata of the kind's objects says too little.
func NeedsWholeObjects(kind kinds.Kind) bool {
	return IsCostly(kind) && kind.IsBalancer() || kind.Is("", "PersistentVolume")
}

// Object is one that has been read, whole or only its metadata.
type Object struct {
	Kind kinds.Kind
	JSON gjson.Result
}

func (o Object) metadata(path string) gjson.Result { return o.JSON.Get("metadata." + path) }

func (o Object) isTerminating() bool { return o.metadata("deletionTimestamp").Str != "" }

func (o Object) isBalancer() bool {
	if o.Kind.Is("", "Service") {
		return o.JSON.Get("spec.type").Str == "LoadBalancer"
	}
	return IsCostly(o.Kind) && o.Kind.IsBalancer() && o.JSON.Get("[metadata.finalizers,status.loadBalancer.ingress,status.addresses].@flatten.0").Exists()
}

// Owner names an object with which another is deleted. Its UID may be "", and its Namespace needless.
type Owner struct{ Group, Kind, Namespace, Name, UID string }

// owners also follows the two ties that are no owner references.
func (o Object) owners() (owners []Owner) {
	const envoy = `labels.gateway\.envoyproxy\.io/owning-gateway-`
	if name, namespace := o.metadata(envoy+"name").Str, o.metadata(envoy+"namespace").Str; name != "" && protocol.IsNamespace(namespace) {
		return []Owner{{Group: "gateway.networking.k8s.io", Kind: "Gateway", Namespace: namespace, Name: name}}
	}
	if claim := o.JSON.Get("spec.claimRef"); claim.Get("uid").Exists() && o.JSON.Get("spec.persistentVolumeReclaimPolicy").Str == "Delete" {
		return []Owner{{Kind: "PersistentVolumeClaim", Namespace: claim.Get("namespace").Str, Name: claim.Get("name").Str, UID: claim.Get("uid").Str}}
	}
	for _, owner := range o.metadata("ownerReferences").Array() {
		group, _ := kinds.SplitAPIVersion(owner.Get("apiVersion").Str)
		owners = append(owners, Owner{group, owner.Get("kind").Str, o.metadata("namespace").Str, owner.Get("name").Str, owner.Get("uid").Str})
	}
	return owners
}

// namespace is that of what the object is for, or "" for a machine.
func (o Object) namespace() string {
	if owners := o.owners(); len(owners) > 0 && owners[0].Namespace != "" {
		return owners[0].Namespace
	}
	return cmp.Or(o.metadata("namespace").Str, o.JSON.Get("spec.claimRef.namespace").Str)
}

// FindOwner returns nil for an owner that is gone.
type FindOwner func(Owner) (*Object, error)

// Scope is what one destroy must outlast: a release, or else every load balancer in some namespaces.
type Scope struct {
	query *protocol.Query
	// namespaces has the query's, and each in which the release has been seen to have an object.
	namespaces []string
}

// NewScope takes a query for a teardown, or for the absence of a release.
func NewScope(query *protocol.Query) *Scope {
	return &Scope{query, strings.Split(query.Namespace, ",")}
}

// IsOfRelease reports whether Helm has made the object for the release. A controller may copy the annotations to one that it owns.
func (s *Scope) IsOfRelease(o Object) bool {
	return s.query.Name != "" && o.metadata(`annotations.meta\.helm\.sh/release-name`).Str == s.query.Name &&
		o.metadata(`annotations.meta\.helm\.sh/release-namespace`).Str == s.query.Namespace && !o.metadata("ownerReferences.#(controller==true)").Exists()
}

// Notice must get each object before Holds gets any.
func (s *Scope) Notice(o Object) {
	if namespace := o.metadata("namespace").Str; s.IsOfRelease(o) && !slices.Contains(s.namespaces, namespace) {
		s.namespaces = append(s.namespaces, namespace)
	}
}

// Holds says why the object holds up the destroy, as in "is being deleted", or returns "".
func (s *Scope) Holds(o Object, find FindOwner) (string, error) {
	isNear := o.namespace() == "" || slices.Contains(s.namespaces, o.namespace()) || s.query.Namespace == protocol.AllNamespaces
	isOurs := s.IsOfRelease(o) || s.query.Teardown && isNear
	isKept := !s.query.Teardown && strings.EqualFold(strings.TrimSpace(o.metadata(`annotations.helm\.sh/resource-policy`).Str), "keep")
	switch {
	case s.query.Except.Cover(o.Kind, o.metadata("name").Str):
		return "", nil
	case isOurs && o.isTerminating():
		return "is being deleted", nil
	case isOurs && o.isBalancer() && !isKept:
		return "is a load balancer that has not been deleted", nil
	case !isNear || !IsCostly(o.Kind) || o.Kind.Is("", "Service") && !o.isBalancer() && !o.isTerminating():
		return "", nil
	}
	const longestChain = 6
	if isOrphan, err := s.losesItsOwners(o, find, longestChain); !isOrphan {
		return "", err
	} else if o.isTerminating() {
		return "is being deleted", nil
	}
	return "has lost its owner, and is yet to be deleted", nil
}

// losesItsOwners counts an owner that is gone, although nothing says whose it was.
func (s *Scope) losesItsOwners(o Object, find FindOwner, depth int) (bool, error) {
	owners := o.owners()
	for _, each := range owners {
		owner, err := find(each)
		if err != nil {
			return false, err
		}
		if owner == nil || s.IsOfRelease(*owner) && owner.isTerminating() {
			continue
		}
		if depth == 0 {
			return false, nil
		}
		if isOrphan, err := s.losesItsOwners(*owner, find, depth-1); !isOrphan {
			return false, err
		}
	}
	return len(owners) > 0, nil
}
