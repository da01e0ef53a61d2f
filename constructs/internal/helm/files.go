package helm

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strconv"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/block"
	"github.com/kubestatus/kubestatus/constructs/internal/manifest"
	"github.com/kubestatus/kubestatus/constructs/internal/objects"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// filesChart is the one chart that all files go through. A change to what it renders needs a new version.
//
//go:embed chart
var filesChart embed.FS

var notInKey = regexp.MustCompile(`[^A-Za-z0-9]+`)

// AddFiles installs plain objects.
func (r *Release) AddFiles(entries []objects.Entry) {
	definitions, namespace, rest := map[string]manifest.Object{}, map[string]manifest.Object{}, map[string]manifest.Object{}
	for _, each := range entries {
		if each.SeeDrift || each.ComputedFields != nil {
			synth.Refuse(r.Owner, "Options", "ComputedFields and SeeDrift are for a Manifests, since Helm sees no drift")
		}
		if tf.Member(map[string]any(each.Object), "metadata", "annotations", "helm.sh/hook") != nil {
			synth.Refuse(r.Owner, each.Where, "%s has the annotation helm.sh/hook, so Helm would neither update nor delete it; remove that, or install the chart itself", each.Object)
		}
		each.Prune()
		r.findMoving(each.ID, map[string]any(each.Object))
		switch {
		case each.IsDefinition():
			definitions[each.ID] = kept(each.Object)
		case each.Is("", "Namespace") && each.Name() == r.Namespace:
			namespace[each.ID] = kept(each.Object)
		case each.Forget:
			rest[each.ID] = kept(each.Object)
		default:
			rest[each.ID] = each.Object
		}
	}
	// Helm checks every kind before it sends anything, and cannot create the namespace that holds its own record. So the
	// first release also makes that namespace, and the second takes it over.
	var after []cdktf.ITerraformDependable
	if len(definitions)+len(namespace) > 0 {
		after = append(after, r.addObjects("crds", "-crds", definitions, map[string]any{"wait": true}))
	}
	if len(namespace) > 0 {
		after = append(after, r.addObjects("namespace", "-ns", namespace, map[string]any{"take_ownership": true}, after...))
	}
	r.Resource = r.addObjects(synth.MainID, "", rest, map[string]any{}, after...)
}

// kept marks an object as one that Helm never deletes.
func kept(object manifest.Object) manifest.Object {
	tf.Child(object, "metadata", "annotations")["helm.sh/resource-policy"] = "keep"
	return object
}

// addObjects adds a release of the objects, which are keyed by id. Each is one entry of its values, so that a plan shows
// only the lines that change.
func (r *Release) addObjects(id, suffix string, byIdentity map[string]manifest.Object, attributes map[string]any, after ...cdktf.ITerraformDependable) cdktf.TerraformResource {
	r.checkSize(byIdentity)
	byID, givenByID, secrets := map[string]any{}, map[string]any{}, map[string]any{}
	entries := block.NewLateLocal(r.Owner, id+"-objects", func(*synth.Output) any { return byID })
	given := block.NewLateLocal(r.Owner, id+"-given", func(*synth.Output) any { return givenByID })
	for objectID, object := range byIdentity {
		// An id may hold an expression, which must not be evaluated.
		key := notInKey.ReplaceAllString(objectID, "_") + fmt.Sprintf("_%.3x", sha256.Sum256([]byte(objectID)))
		entry := map[string]any{}
		if object.Is("", "Secret") {
			entry["secretNames"] = tf.Encode(map[string]any{key: r.takeSecrets(key, object, secrets)})
		}
		sent := manifest.Object(tf.Members(tf.Encode(object)))
		if sent.WriteDerived(tf.Exprf("%s[%q]", given, key)) {
			givenByID[key] = tf.Encode(object)
		}
		entry["objects"], byID[key] = map[string]any{key: map[string]any(sent)}, entry
	}
	if len(secrets) > 0 {
		attributes["set_sensitive"] = sensitiveSettings(block.NewLocal(r.Owner, id+"-secrets", secrets).Ref, "value.isText ? base64encode(value.content) : value.content")
	}
	synth.StackOf(r.Owner).AddFolder("kubestatus-chart", filesChart, "chart")
	maps.Copy(attributes, map[string]any{"chart": "./kubestatus-chart", "version": "1.0.0", "values": tf.Exprf("[for entry in values(%s) : yamlencode(entry)]", entries)})
	return r.addResource(id, r.Name+suffix, attributes, after...)
}

// checkSize estimates Helm's record, which has each object twice: in the values, and as text in the manifest.
func (r *Release) checkSize(all map[string]manifest.Object) {
	const limit = 1 << 20
	values, _ := json.Marshal(all)
	if len(values) < limit/4 {
		return
	}
	text, _ := json.Marshal(string(values))
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, _ = packer.Write(append(values, text...))
	_ = packer.Close()
	const problem = "would fill about %d%% of the 1 MiB in which Helm keeps a release; split them among several releases, or use NewManifests"
	if share := 100 * base64.StdEncoding.EncodedLen(packed.Len()) / limit; share > 100 {
		synth.Refuse(r.Owner, "Files", problem, share)
	} else if share >= 90 {
		synth.Warn(r.Owner, "Files", problem, share)
	}
}

// takeSecrets moves a Secret's values into secrets, and returns the name there of each key. The provider would print a
// value whose own key has a dot.
func (r *Release) takeSecrets(key string, secret manifest.Object, secrets map[string]any) map[string]any {
	names := map[string]any{}
	for _, member := range []string{"data", "stringData"} {
		if secret[member] != nil && tf.Members(secret[member]) == nil {
			synth.Refuse(r.Owner, secret.String(), "%s must be a map, though its values may be tokens", member)
		}
		for own, content := range tf.Members(secret[member]) {
			name := fmt.Sprintf("s%.8x", sha256.Sum256([]byte(key+strconv.Quote(tf.ResolveTokens(r.Owner, own)))))
			names[own], secrets["secrets."+name] = name, map[string]any{"content": content, "isText": member == "stringData"}
		}
	}
	delete(secret, "stringData")
	secret["data"] = map[string]any{}
	return names
}
