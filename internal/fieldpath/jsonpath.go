package fieldpath

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/util/jsonpath"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lists"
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
		return cmp.Or(lists.Map(node.Nodes, checkOperators)...)
	case *jsonpath.FilterNode:
		if !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">=", "exists"}, node.Operator) {
			return fmt.Errorf("%s is not a comparison; use ==, !=, <, <=, > or >=", node.Operator)
		}
		return cmp.Or(checkOperators(node.Left), checkOperators(node.Right))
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
	found := lists.Filter(slices.Concat(groups...), reflect.Value.IsValid)
	return lists.Map(found, func(result reflect.Value) gjson.Result { return gjson.Parse(encode.JSON(result.Interface())) })
}

// A descent runs inside client-go, where nothing can stop it. This limit keeps one from filling the memory.
func checkDescents(expression string) error {
	const mostDescents = 2
	if strings.Count(regexp.MustCompile(`==\s*"[^"]*"\)`).ReplaceAllString(expression, ""), "..") > mostDescents {
		return fmt.Errorf("it can descend with .. at most %d times", mostDescents)
	}
	return nil
}
