package readiness

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

// matchParentsToSpec leaves a route's conditions with a list for each parent in its spec, and for no other. A parent that
// does not exist has no entry in the status, and one that was dropped may keep its entry for good.
func (c *Check) matchParentsToSpec() {
	parents, entries, written := c.spec.Get("parentRefs").Array(), c.status.Get("parents").Array(), c.conditions.under("parents")
	if len(parents) == 0 {
		return
	}
	c.conditions = slices.DeleteFunc(slices.Clone(c.conditions), func(list conditionList) bool { return list.list == "parents" })
	for _, parent := range parents {
		var exact, loose conditionLists
		wanted := c.parentOf(parent)
		for i, entry := range entries {
			switch answered := c.parentOf(entry.Get("parentRef")); {
			case answered.whole() == wanted.whole() && c.isMergedByKong(entry):
				exact = append(exact, withoutUnknownProgrammed(written[i]))
			case answered == wanted:
				exact = append(exact, written[i])
			case answered.agreesWith(wanted):
				loose = append(loose, written[i])
			}
		}
		switch {
		case len(exact) > 0:
			c.conditions = append(c.conditions, exact...)
		case len(loose) > 0:
			c.conditions = append(c.conditions, loose...)
		default:
			c.conditions = append(c.conditions, conditionList{list: "parents", owner: "parent " + wanted.String(), isUnanswered: true})
		}
	}
}

// isMergedByKong reports whether the entry is Kong's one answer for several sections of a Gateway. It names only the
// last of them: see routeParentStatusKey in Kong/kubernetes-ingress-controller.
// A TLSRoute gets one too, but before the proxy has the route, so that one is no evidence.
func (c *Check) isMergedByKong(entry gjson.Result) bool {
	answered := c.parentOf(entry.Get("parentRef"))
	return strings.HasPrefix(entry.Get("controllerName").Str, "konghq.com/") && isAmong(c.kind.Name, "TCPRoute UDPRoute") &&
		slices.ContainsFunc(c.spec.Get("parentRefs").Array(), func(ref gjson.Result) bool {
			other := c.parentOf(ref)
			return other.whole() == answered.whole() && other.section != answered.section
		})
}

// withoutUnknownProgrammed is for such an entry, which Kong writes only once its proxy has the route, and then writes
// afresh each time, so that Programmed never leaves Unknown.
func withoutUnknownProgrammed(list conditionList) conditionList {
	list.conditions = slices.DeleteFunc(slices.Clone(list.conditions), func(c condition) bool { return c.isOfType("Programmed") && c.hasStatus("Unknown") })
	return list
}

// parentRef is a route's parent, with the defaults filled in.
type parentRef struct{ kind, namespace, name, section, port string }

func (c *Check) parentOf(ref gjson.Result) parentRef {
	return parentRef{
		cmp.Or(ref.Get("kind").Str, "Gateway"), cmp.Or(ref.Get("namespace").Str, c.object.Get("metadata.namespace").Str), ref.Get("name").Str,
		ref.Get("sectionName").Str, ref.Get("port").String(),
	}
}

// whole leaves out the section and the port.
func (p parentRef) whole() parentRef {
	return parentRef{kind: p.kind, namespace: p.namespace, name: p.name}
}

// agreesWith lets either side leave out the section or the port: NGINX Gateway Fabric adds the one, and Kong drops the other.
func (p parentRef) agreesWith(other parentRef) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	return p.whole() == other.whole() && agree(p.section, other.section) && agree(p.port, other.port)
}

// String gives the name, with the section and the port if there are any.
func (p parentRef) String() string {
	return phrase.OneLine(p.name + strings.TrimSuffix(", section "+p.section, ", section ") + strings.TrimSuffix(", port "+p.port, ", port "))
}
