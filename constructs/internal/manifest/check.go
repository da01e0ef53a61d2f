package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/kinds"
)

// CheckName refuses a name that no version of Kubernetes takes.
func (o Object) CheckName() error {
	name, rule, most := o.Text("metadata", "name"), content.IsDNS1123Subdomain, "253 lower-case letters, digits, hyphens and dots"
	switch names := o.Kind().NameRule(); {
	case tf.HasToken(name), names == kinds.AnyName, names == kinds.IPName:
		return nil
	case names == kinds.LabelName:
		rule, most = content.IsDNS1123Label, "63 lower-case letters, digits and hyphens"
	}
	if len(rule(name)) > 0 {
		return fmt.Errorf("no %s can be called %q: use up to %s, with a letter or a digit at each end", o.Text("kind"), name, most)
	}
	return nil
}

// CheckFields refuses labels and ports that no version of Kubernetes takes. Each error starts with what prop returns
// for the path of its field.
func (o Object) CheckFields(prop func(path string) string) error {
	problems := []error{checkLabels(prop("metadata.labels"), o.member("metadata", "labels"))}
	if o.Is("", "Service") {
		problems = append(problems, checkLabels(prop("spec.selector"), o.member("spec", "selector")), checkPorts(prop("spec.ports"), o.member("spec", "ports")))
	}
	if o.group() == "apps" {
		problems = append(problems, checkLabels(prop("spec.selector.matchLabels"), o.member("spec", "selector", "matchLabels")))
	}
	return errors.Join(problems...)
}

func checkLabels(prop string, value any) error {
	var problems []error
	labels := tf.Members(value)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if !tf.HasToken(key) && len(content.IsLabelKey(key)) > 0 {
			problems = append(problems, fmt.Errorf("%s: %q is not a label's key, such as app or app.kubernetes.io/name", prop, key))
		} else if text, _ := labels[key].(string); !tf.HasToken(text) && len(content.IsLabelValue(text)) > 0 {
			problems = append(problems, fmt.Errorf("%s: %q is not a label's value: use up to 63 letters, digits, -, _ and ., with a letter or a digit at each end", prop, text))
		}
	}
	return errors.Join(problems...)
}

func checkPorts(prop string, value any) error {
	var problems []error
	numbers, names := map[string]bool{}, map[string]bool{}
	for i, item := range tf.Items(value) {
		port := Object(tf.Members(item))
		name, number := port.Text("name"), fmt.Sprint(cmp.Or(port.Text("protocol"), "TCP"), " port ", port["port"])
		switch {
		case numbers[number]:
			problems = append(problems, fmt.Errorf("%s[%d]: %s is there twice", prop, i, number))
		case name == "":
		case names[name]:
			problems = append(problems, fmt.Errorf("%s[%d]: the name %s is there twice", prop, i, name))
		case !tf.HasToken(name) && len(content.IsDNS1123Label(name)) > 0:
			problems = append(problems, fmt.Errorf("%s[%d]: no port can be called %q: use up to 63 lower-case letters, digits and hyphens", prop, i, name))
		}
		numbers[number], names[name] = true, true
	}
	return errors.Join(problems...)
}
