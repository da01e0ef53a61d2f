package helm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v2"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// maxEntries bounds one document, since the parser takes some 300 bytes for each entry of a list or a map. The largest
// CRDs in use have a fifth of it.
const maxEntries = 200_000

var (
	errTooDense = fmt.Errorf("has a document with more than the limit of %d lines, commas and brackets", maxEntries)
	errTooMany  = fmt.Errorf("has more than the limit of %d objects; split the release, or wait for some of them by kind and name", protocol.MaxObjects)
)

// Object is what a wait needs to know of an object in a manifest.
type Object struct {
	Kind kinds.Kind
	// Namespace may be "".
	Namespace, Name string
	// SwitchedOff is "suspended" or "paused" if the manifest says so.
	SwitchedOff string
	// Deciding is a hash of a balancer's parts that can move its address, or of a custom object's spec. It is otherwise "".
	Deciding string
}

// document leaves the parts that only some kinds need undecoded.
type document struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   struct {
		Name, Namespace string
		Annotations     later
	}
	Spec, Items later
}

// later is a part of a document that is decoded only if it is asked for.
type later struct{ decode func(any) error }

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *later) UnmarshalYAML(decode func(any) error) error {
	l.decode = decode
	return nil
}

// into leaves whatever does not fit the target unset.
func (l later) into(target any) {
	if l.decode != nil {
		_ = l.decode(target)
	}
}

// Objects reads the manifest, one document at a time. Its error completes a sentence about the Secret.
func (r *Record) Objects(ctx context.Context) ([]Object, error) {
	var objects []Object
	text := &boundedReader{Reader: strings.NewReader(r.manifest), ctx: ctx}
	for decoder := yaml.NewDecoder(text); len(objects) <= protocol.MaxObjects; text.entries = 0 {
		var each document
		// A template may render to nothing but a comment, and a document that is no object has no name.
		err := decoder.Decode(&each)
		_, isOtherShape := errors.AsType[*yaml.TypeError](err)
		switch {
		case text.err != nil:
			return nil, text.err
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil && !isOtherShape:
			return nil, errors.New("has a manifest that is not YAML")
		}
		objects = each.appendTo(objects)
	}
	return nil, errTooMany
}

func (d document) appendTo(objects []Object) []Object {
	if itemKind, isList := strings.CutSuffix(d.Kind, "List"); isList && d.Items.decode != nil {
		var items []document
		d.Items.into(&items)
		for _, item := range items {
			// The items of a typed list need not repeat what they are.
			item.APIVersion, item.Kind = cmp.Or(item.APIVersion, d.APIVersion), cmp.Or(item.Kind, itemKind)
			objects = item.appendTo(objects)
		}
		return objects
	}
	if d.Metadata.Name == "" {
		return objects
	}
	object := Object{Kind: kinds.Kind{Name: d.Kind}, Namespace: d.Metadata.Namespace, Name: d.Metadata.Name}
	object.Kind.Group, object.Kind.Version = kinds.SplitAPIVersion(d.APIVersion)
	var switches struct{ Suspend, Paused bool }
	if d.Spec.into(&switches); switches.Suspend {
		object.SwitchedOff = "suspended"
	} else if switches.Paused {
		object.SwitchedOff = "paused"
	}
	if object.Kind.IsBalancer() {
		object.Deciding = hash(d.Spec.only(protocol.MovingSpecFields()), d.Metadata.Annotations.only(protocol.MovingAnnotations()))
	} else if !kinds.IsBuiltInGroup(object.Kind.Group) {
		var spec any
		d.Spec.into(&spec)
		object.Deciding = hash(spec)
	}
	return append(objects, object)
}

func hash(parts ...any) string { return encode.Hash(fmt.Sprint(parts...)) }

// only returns the members that have those names, and a value.
func (l later) only(names []string) map[string]any {
	var members map[string]any
	l.into(&members)
	maps.DeleteFunc(members, func(name string, member any) bool { return member == nil || !slices.Contains(names, name) })
	return members
}

// boundedReader stops the parser, which can be told neither a limit nor a deadline.
type boundedReader struct {
	io.Reader
	ctx context.Context
	// entries counts the marks that can start one, since the last document.
	entries int
	err     error
}

func (r *boundedReader) Read(buffer []byte) (int, error) {
	size, err := r.Reader.Read(buffer)
	for _, mark := range []string{"\n", "\r", ",", "[", "{", "- -", "? "} {
		r.entries += bytes.Count(buffer[:size], []byte(mark))
	}
	if r.entries > maxEntries {
		r.err = errTooDense
	} else if r.ctx.Err() != nil {
		r.err = errors.New("was still being read when the wait ended")
	}
	return size, cmp.Or(r.err, err)
}
