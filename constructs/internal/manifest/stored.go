package manifest

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
)

// The server stores a built-in kind through its Go type, so that type says which zeros vanish and what is a quantity.
// Each group here is compiled into every user's app, so these are only the ones that apps are made of.
var builtInTypes = sync.OnceValue(func() map[schema.GroupVersionKind]reflect.Type {
	scheme, groups := runtime.NewScheme(), runtime.NewSchemeBuilder(
		admissionv1.AddToScheme, appsv1.AddToScheme, autoscalingv2.AddToScheme, batchv1.AddToScheme,
		corev1.AddToScheme, networkingv1.AddToScheme, rbacv1.AddToScheme, schedulingv1.AddToScheme,
	)
	utilruntime.Must(groups.AddToScheme(scheme))
	return scheme.AllKnownTypes()
})

func builtInType(o Object) (reflect.Type, bool) {
	structType, known := builtInTypes()[schema.FromAPIVersionAndKind(o.Text("apiVersion"), o.Text("kind"))]
	return structType, known
}

func (p part) completeStruct(structType reflect.Type) {
	for field := range structType.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous:
			p.completeStruct(field.Type)
		case p.members[name] == nil:
		case p.isDeriving && field.Type.Kind() == reflect.Slice && isOmitted(p.members[name], field.Type):
			// The server stores no empty list, even where the type would write one.
			p.set(name, nil)
		case !p.isDeriving && strings.Contains(options, "omitempty") && isOmitted(p.members[name], field.Type):
			p.set(name, nil)
		default:
			p.completeMember(name, field.Type)
		}
	}
	if zero := reflect.Zero(structType).Interface(); p.isDeriving {
		p.fillDerived(zero)
	} else {
		p.fillDefaults(zero)
	}
}

func (p part) completeMember(name string, memberType reflect.Type) {
	for memberType.Kind() == reflect.Pointer || memberType.Kind() == reflect.Slice {
		memberType = memberType.Elem()
	}
	if memberType == reflect.TypeFor[resource.Quantity]() {
		p.respellQuantity(name, resource.Nano)
	}
	for _, inner := range p.parts(name) {
		if memberType == reflect.TypeFor[corev1.ResourceList]() {
			for name := range inner.members {
				inner.respellQuantity(name, resource.Milli)
			}
		} else if memberType.Kind() == reflect.Struct {
			inner.completeStruct(memberType)
		}
	}
}

// isOmitted reports whether omitempty drops the value from a field of that type.
func isOmitted(value any, fieldType reflect.Type) bool {
	switch reflected := reflect.ValueOf(value); fieldType.Kind() {
	case reflect.Pointer, reflect.Struct:
		return false
	case reflect.Slice, reflect.Map:
		return value == "" || (reflected.Kind() == reflect.Slice || reflected.Kind() == reflect.Map) && reflected.Len() == 0
	case reflect.String:
		// The provider turns 0 and false into text.
		return value == ""
	default:
		return value == false || value == 0.0
	}
}

// respellQuantity leaves what is no quantity for the server to refuse.
func (p part) respellQuantity(name string, precision resource.Scale) {
	if !tf.IsLiteral(p.members[name]) || p.isDeriving {
		return
	}
	text := fmt.Sprint(p.members[name])
	if number, isNumber := p.members[name].(float64); isNumber {
		text = tf.NumberText(number)
	}
	quantity, err := resource.ParseQuantity(strings.TrimSpace(text))
	if quantity.RoundUp(precision); err == nil && quantity.String() != text {
		p.set(name, quantity.String())
	}
}
