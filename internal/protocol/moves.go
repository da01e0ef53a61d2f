package protocol

import (
	"sync"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/modules"
)

// These are the parts of a balancer that are known to move its address. Some annotations do so in ways that their names
// do not show: Civo's proxy protocol and Vultr's label give a host name, and UpCloud's config holds the networks.
var (
	// MovingSpecFields returns the members of its spec.
	MovingSpecFields = movesUnder("spec")
	// MovingAnnotations returns the annotations by which a controller chooses or replaces it.
	MovingAnnotations = movesUnder("[annotations,controllers_annotations].@flatten")
	// ControllersAnnotations returns those of them that a controller may write itself.
	ControllersAnnotations = movesUnder("controllers_annotations")
)

// movesUnder gives every caller the same list, which none may change.
func movesUnder(path string) func() []string {
	return sync.OnceValue(func() []string { return lists.Map(gjson.Get(modules.Moves, path).Array(), gjson.Result.String) })
}
