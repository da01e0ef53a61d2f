package status

import (
	"github.com/tidwall/gjson"
)

// Object is a Kubernetes object as the API server sent it.
type Object struct {
	JSON        gjson.Result
	Name        string
	Namespace   string
	UID         string
	Version     string
	Terminating bool

	// In a wait for a release, one of these is set.
	Member   *Member
	Revision *Revision
}

// NewObject reads an object's identity from its JSON.
func NewObject(document string) Object {
	object := gjson.Parse(document)
	metadata := object.Get("metadata")
	return Object{
		JSON:        object,
		Name:        metadata.Get("name").Str,
		Namespace:   metadata.Get("namespace").Str,
		UID:         metadata.Get("uid").Str,
		Version:     metadata.Get("resourceVersion").Str,
		Terminating: metadata.Get("deletionTimestamp").Str != "",
	}
}
