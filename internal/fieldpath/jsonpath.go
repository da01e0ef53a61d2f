package fieldpath

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/util/jsonpath"
)

// kubectlStep leaves an expression to client-go, which is what kubectl runs.
func kubectlStep(kind StepKind, expression string, plural bool) (Step, error) {
	template := "{" + expression + "}"
	parser, err := jsonpath.Parse("", template)
	if err == nil {
		err = cmp.Or(checkOperators(parser.Root), checkDescents(expression))
	}
	if err != nil {
		return Step{}, err
	}
	return Step{Kind: kind, Name: expression, plural: plural, take: func(node gjson.Result) []gjson.Result {
		found := newFinder(template).find(node.Raw)
		if strings.HasPrefix(expression, "..") {
			// client-go descends through maps in a random order.
			slices.SortFunc(found, func(a, b gjson.Result) int { return strings.Compare(a.Raw, b.Raw) })
		}
		return found
	}}, nil
}

// kubectlFilter tries each element alone, so that one of another type cannot hide the matches.
func kubectlFilter(expression string) (Step, error) {
	step, err := kubectlStep(Each, expression, false)
	step.take = func(node gjson.Result) []gjson.Result {
		finder := newFinder("{" + expression + "}")
		return slices.DeleteFunc(elements(node), func(element gjson.Result) bool { return len(finder.find("["+element.Raw+"]")) == 0 })
	}
	return step, err
}

// checkOperators finds what client-go parses but refuses only once there is an element to compare.
func checkOperators(node jsonpath.Node) error {
	switch node := node.(type) {
	case *jsonpath.ListNode:
		for _, child := range node.Nodes {
			if err := checkOperators(child); err != nil {
				return err
			}
		}
	case *jsonpath.FilterNode:
		if !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">=", "exists"}, node.Operator) {
			return fmt.Errorf("%s is not a comparison; use ==, !=, <, <=, > or >=", node.Operator)
		}
		return checkOperators(&jsonpath.ListNode{Nodes: []jsonpath.Node{node.Left, node.Right}})
	case *jsonpath.IdentifierNode:
		return fmt.Errorf(`the word %s needs quotes, or "@." before it`, node.Name)
	}
	return nil
}

// finder is not safe for two goroutines, so each read makes its own.
type finder struct{ *jsonpath.JSONPath }

// newFinder takes a template that kubectlStep has already parsed.
func newFinder(template string) finder {
	f := finder{jsonpath.New("").AllowMissingKeys(true)}
	_ = f.Parse(template)
	return f
}

func (f finder) find(document string) []gjson.Result {
	var value any
	if kubejson.Unmarshal([]byte(document), &value) != nil {
		return nil
	}
	// To client-go a slice past the end is an error; here it is absent.
	groups, _ := f.FindResults(value)
	var found []gjson.Result
	for _, result := range slices.Concat(groups...) {
		if !result.IsValid() {
			continue
		}
		if raw, err := json.Marshal(result.Interface()); err == nil {
			found = append(found, gjson.ParseBytes(raw))
		}
	}
	return found
}
