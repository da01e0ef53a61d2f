package status

import (
	"maps"

	"github.com/kubestatus/kubestatus/internal/kinds"
)

// kindRules is what is known of a kind. The zero value is for a kind that has no row in kindTable.
type kindRules struct {
	// ready holds or fails the wait unless the object is ready. Without it, the conventions of custom kinds decide.
	ready func(*judgement)

	// describe notes what decides whether a controller gives it an address.
	describe func(*judgement)
	// describeDeletion notes what its deletion is waiting for, besides finalizers.
	describeDeletion func(*judgement)
	// generationCondition says which generation its status is for, whether the condition is True or not.
	generationCondition string
	// isSecret keeps its values out of messages.
	isSecret bool
}

type groupKind struct{ group, name string }

// kindRows is a part of the table. Each part is in one file with the functions that it names.
type kindRows map[groupKind]kindRules

var kindTable = func() kindRows {
	table := kindRows{}
	for _, rows := range []kindRows{networkKinds, workloadKinds, clusterKinds} {
		maps.Copy(table, rows)
	}
	return table
}()

func rulesOf(kind kinds.Kind) kindRules { return kindTable[groupKind{kind.Group, kind.Name}] }
