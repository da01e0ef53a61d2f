package helm

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/program"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// AddChart installs a chart. The arguments are the props of those names.
func (r *Release) AddChart(repository, chart, version string, given any, secrets map[string]string) {
	attributes := r.chartAttributes(strings.TrimSpace(repository), strings.TrimSpace(chart), strings.TrimSpace(version))
	if values := r.values(given); values != "" {
		synth.Append(attributes, "values", values)
	}
	// The provider crashes on a secret whose parent is null in the values, so each gets an empty map.
	parents := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(secrets)) {
		literal := tf.ReplaceTokens(key, func(string) string { return "a" })
		if names := strings.Split(literal, "."); strings.ContainsAny(literal, `[]\,= `) || slices.Contains(names, "") {
			synth.Refuse(r.Owner, "SecretValues", "%q must be names with dots between; put any other secret in Values, as a sensitive token", key)
		} else if literal == key {
			tf.Child(parents, names[:len(names)-1]...)
		}
	}
	if len(parents) > 0 {
		synth.Append(attributes, "values", tf.Exprf("yamlencode(%s)", block.NewLocal(r.Owner, "secret-parents", parents).Ref))
	}
	if len(secrets) > 0 {
		// This escapes what Helm would read as a list, or as the start of the next value.
		attributes["set_sensitive"] = sensitiveSettings(block.NewLocal(r.Owner, "secret-values", secrets).Ref, `replace(replace(replace(value, "\\", "\\\\"), ",", "\\,"), "{", "\\{")`)
	}
	r.Resource = r.addResource(synth.MainID, r.Name, attributes)
}

// chartAttributes always has a version, without which the provider cannot mend a failed install.
func (r *Release) chartAttributes(repository, chart, version string) map[string]any {
	attributes := map[string]any{"repository": repository, "chart": chart, "version": version}
	if repository+version != "" || strings.Contains(chart, "://") || tf.HasToken(chart) {
		if version == "" {
			synth.Refuse(r.Owner, "Version", "is required, unless Chart is a local path")
		}
		if _, err := os.Stat(filepath.Join(chart, "Chart.yaml")); err == nil && repository == "" {
			synth.Refuse(r.Owner, "Version", "must be unset for the local chart %s, whose own is used", chart)
		}
		return attributes
	}
	local := program.FromSynthFolder(chart)
	version, err := versionOfChart(local)
	if err != nil {
		synth.Refuse(r.Owner, "Chart", "%q is not a local chart (%v); one from a repository needs Repository and Version", chart, err)
		return attributes
	}
	// The copy's path has a hash of the files, so an edit of them is an upgrade, and another checkout is not.
	attributes["chart"], attributes["version"] = cdktf.NewTerraformAsset(r.Owner, new("chart"), &cdktf.TerraformAssetConfig{Path: &local}).Path(), version
	return attributes
}

func versionOfChart(local string) (string, error) {
	text, err := os.ReadFile(filepath.Join(local, "Chart.yaml"))
	if info, _ := os.Stat(local); info != nil && !info.IsDir() {
		text, err = descriptionInArchive(local)
	}
	if err != nil {
		return "", err
	}
	description, err := manifest.FromYAML(string(text))
	if err != nil || description["version"] == nil {
		return "", errors.New("its Chart.yaml has no version")
	}
	return fmt.Sprint(description["version"]), nil
}

func descriptionInArchive(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(unpacked); ; {
		header, err := archive.Next()
		if err != nil {
			return nil, errors.New("it holds no Chart.yaml")
		}
		if isTop, _ := path.Match("*/Chart.yaml", header.Name); isTop {
			return io.ReadAll(archive)
		}
	}
}

// values returns an expression for their YAML, or "" if there are none.
func (r *Release) values(given any) tf.Expr {
	if pointer, ok := given.(*string); ok {
		given = check.OrZero(pointer)
	}
	text, isText := given.(string)
	var values manifest.Object
	var err error
	switch {
	case check.IsNil(given):
	case isText && tf.HasToken(text) && strings.TrimSpace(tf.ReplaceTokens(text, func(string) string { return "" })) == "":
		return block.NewLocal(r.Owner, "values", text).Ref
	case isText && manifest.LooksLikePath(text):
		err = fmt.Errorf("%q is a path; give the file's text", text)
	case isText:
		values, err = manifest.FromYAML(text)
	default:
		values, err = manifest.FromValue(given)
	}
	if err != nil && !errors.Is(err, manifest.ErrNoDocument) {
		synth.Refuse(r.Owner, "Values", "%v", strings.Replace(err.Error(), manifest.ErrNoObject.Error(), "must be a map, or YAML text of one", 1))
	}
	if len(values) == 0 {
		return ""
	}
	r.findMoving("", map[string]any(values))
	return tf.Exprf("yamlencode(%s)", block.NewLocal(r.Owner, "values", values).Ref)
}

// sensitiveSettings is set_sensitive for a map, with an expression for each of its values.
func sensitiveSettings(settings, value tf.Expr) tf.Expr {
	return tf.Exprf(`[for name, value in %s : {name = name, value = %s, type = "string"}]`, settings, value)
}
