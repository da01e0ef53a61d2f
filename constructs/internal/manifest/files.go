package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// Found is an object of a text or a file that may hold several.
type Found struct {
	Object
	// Where says where it is, for messages.
	Where string
}

// reader gathers every problem, so that one synth reports them all.
type reader struct {
	found    []Found
	problems []error
}

func (r *reader) refuse(where string, err error) {
	if err != nil {
		r.problems = append(r.problems, fmt.Errorf("%s: %w", where, err))
	}
}

// ReadAll reads each file that the patterns name, once, and then the text. A folder stands for the manifests directly in it.
func ReadAll(patterns []string, text string) ([]Found, error) {
	if LooksLikePath(text) {
		return nil, fmt.Errorf("YAML: %q is a path; put it in Files", text)
	}
	r, read := &reader{}, map[string]bool{}
	for _, pattern := range patterns {
		paths, err := expand(strings.TrimSpace(pattern))
		r.refuse("Files", err)
		for _, path := range paths {
			if absolute, _ := filepath.Abs(path); !read[absolute] {
				content, err := os.ReadFile(path)
				read[absolute] = true
				r.refuse("Files", err)
				r.addText("Files: "+path, string(content))
			}
		}
	}
	switch r.addText("YAML", text); {
	case len(r.found)+len(r.problems) > 0:
		return r.found, errors.Join(r.problems...)
	case len(patterns) > 0:
		return nil, errors.New("Files: hold no object")
	case text != "":
		return nil, errors.New("YAML: holds no object")
	}
	return nil, errors.New("Files: set Files or YAML")
}

// expand fails rather than find nothing, because the next apply would destroy whatever the pattern used to find.
func expand(pattern string) ([]string, error) {
	matches := []string{pattern}
	switch _, err := os.Stat(pattern); {
	case err == nil:
	case tf.HasToken(pattern):
		return nil, errors.New("a path cannot hold a token, since the synth reads the file")
	case strings.Contains(pattern, "\n"):
		return nil, errors.New("takes paths; give text as YAML")
	case strings.Contains(pattern, "**"):
		return nil, fmt.Errorf("%s: ** is not supported; give a pattern for each level, as in k8s/*.yaml and k8s/*/*.yaml", pattern)
	default:
		if matches, err = filepath.Glob(pattern); err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
		// As in a shell, so that an editor's lock files are left out.
		matches = slices.DeleteFunc(matches, func(path string) bool { return isHidden(path) && !isHidden(pattern) })
	}
	var paths []string
	for _, match := range matches {
		entries, err := os.ReadDir(match)
		if err != nil {
			paths = append(paths, match)
		}
		for _, entry := range entries {
			if slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(entry.Name()))) && !isHidden(entry.Name()) {
				paths = append(paths, filepath.Join(match, entry.Name()))
			}
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%q matches no file; a relative path is taken from the folder in which the synth runs", pattern)
	}
	return paths, nil
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func (r *reader) addText(source, text string) {
	documents, err := readDocuments(text, dedentIfEven)
	r.refuse(source, err)
	for i, document := range documents {
		if len(documents) == 1 {
			r.add(source, document)
		} else {
			r.add(fmt.Sprintf("%s, document %d", source, i+1), document)
		}
	}
}

// add takes an object, or a list of them.
func (r *reader) add(where string, value any) {
	switch o, err := asObject(value); {
	case o.isList():
		for i, item := range tf.Items(o["items"]) {
			// The API leaves these out of the items of a list of one kind, such as a ServiceList.
			if members := tf.Members(item); members != nil && members["kind"] == nil && members["apiVersion"] == nil {
				members["kind"], members["apiVersion"] = strings.TrimSuffix(o.Text("kind"), "List"), o["apiVersion"]
			}
			r.add(fmt.Sprintf("%s, item %d", where, i+1), item)
		}
	case o.Text("kind") == "Kustomization" && strings.HasPrefix(o.Text("apiVersion"), "kustomize.config.k8s.io/"):
		r.refuse(where, errors.New("is for kustomize, not for a cluster; leave it out, or give what kustomize builds"))
	case o.CheckIdentity() != nil:
		r.refuse(where, cmp.Or(err, o.CheckIdentity()))
	default:
		r.found = append(r.found, Found{o, where})
	}
}
