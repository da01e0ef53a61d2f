package block

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/check"
	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// Editable is a resource with attributes that our code may change at synth, after its user's overrides.
//
// Those attributes and their overrides stay in Go until then, since jsii cannot send back all that it reads from CDKTF.
type Editable struct {
	cdktf.TerraformResource
	Block *Block
	names []string
	kept  map[string]any
}

// NewEditable adds a resource whose named attributes are left for Put.
func NewEditable(scope constructs.Construct, id string, props Props, names ...string) *Editable {
	resource := &Editable{names: names, kept: map[string]any{}}
	cdktf.NewTerraformResource_Override(resource, scope, &id, props.config(scope))
	resource.Block = props.add(scope, resource, props.Type)
	return resource
}

// AddOverride implements cdktf.TerraformResource.
func (r *Editable) AddOverride(path *string, value any) {
	names := strings.Split(*path, ".")
	if last := len(names) - 1; slices.Contains(r.names, names[0]) {
		tf.Child(r.kept, names[:last]...)[names[last]] = plainCopy(value)
	} else {
		r.TerraformResource.AddOverride(path, value)
	}
}

// Given returns a copy of those attributes, or of a part of them, with the user's overrides and in Terraform's JSON syntax.
func (r *Editable) Given(path ...string) any { return plainCopy(tf.Member(r.kept, path...)) }

// Put writes those attributes, and reports whether the resource is written at all, which one that was moved is not.
func (r *Editable) Put(out *synth.Output, attributes map[string]any) bool {
	if r.Block.body(out) == nil {
		return false
	}
	maps.Copy(out.Block(r.Block.Address()), attributes)
	return true
}

// plainCopy turns all maps, slices and numbers into those of encoding/json, and keeps CDKTF's objects as they are.
func plainCopy(value any) any {
	if check.IsNil(value) {
		return nil
	}
	switch reflected := reflect.Indirect(reflect.ValueOf(value)); {
	case reflected.Kind() == reflect.Map && reflected.Type().Key().Kind() == reflect.String:
		members := map[string]any{}
		for name, member := range reflected.Seq2() {
			members[name.String()] = plainCopy(member.Interface())
		}
		return members
	case reflected.Kind() == reflect.Slice:
		items := make([]any, reflected.Len())
		for i := range items {
			items[i] = plainCopy(reflected.Index(i).Interface())
		}
		return items
	case reflected.CanInt():
		return float64(reflected.Int())
	case reflected.Kind() == reflect.Struct:
		return value
	default:
		return reflected.Interface()
	}
}
