package readiness

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestManualListsTheOperators(t *testing.T) {
	const manual, heading = "docs/ready.md", "| Operator | Ready when | Fails at once on | Ready once it exists |\n|---|---|---|---|\n"
	before, rest, found := strings.Cut(labtest.ReadFile(t, manual), heading)
	if !found {
		t.Fatalf("%s has no table that starts with %q", manual, heading)
	}
	for strings.HasPrefix(rest, "|") {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	labtest.Golden(t, filepath.Join(lab.Root(), manual), before+heading+operatorLines()+rest)
}

func operatorLines() (lines string) {
	var names []string
	cells := map[string]*[3][]string{}
	for _, row := range slices.Concat(operatorParts...) {
		if cells[row.operator] == nil {
			names, cells[row.operator] = append(names, row.operator), new([3][]string)
		}
		line, subject, needs := cells[row.operator], subjectOf(row), strings.Join(needsOf(row), ", ")
		switch {
		case isReadyOnceItExists(row.rule) && needs == "":
			line[2] = append(line[2], subject)
		case isReadyOnceItExists(row.rule) && row.rule.states == nil && row.rule.counts == nil:
			line[2] = append(line[2], subject+" ("+needs+")")
		default:
			line[0] = append(line[0], "**"+subject+"**: "+needs)
		}
		if finals := finalsOf(row.rule); finals != nil {
			line[1] = append(line[1], "**"+subject+"**: "+strings.Join(finals, ", "))
		}
	}
	for _, name := range names {
		line := cells[name]
		lines += "| " + strings.Join([]string{name, strings.Join(line[0], ". "), strings.Join(line[1], ". "), strings.Join(line[2], ", ")}, " | ") + " |\n"
	}
	return lines
}

func subjectOf(row operatorRow) string {
	subject := strings.NewReplacer(" ", ", ", "*", "…").Replace(row.kinds)
	if row.kinds == "*" {
		subject = "`" + strings.ReplaceAll(row.groups, " ", "`, `") + "`"
	}
	if row.when != nil {
		subject += " " + row.when.words
	}
	return subject
}

func needsOf(row operatorRow) []string {
	r := row.rule
	needs := slices.Clone(r.conditions)
	add := func(isSet bool, words string) {
		if isSet {
			needs = append(needs, words)
		}
	}
	for _, s := range r.states {
		add(true, "`"+s.at+"` "+strings.Join(s.ready, " or "))
	}
	for _, n := range r.counts {
		add(true, "all `"+n.at+"`")
	}
	add(r.value != "", "`"+strings.TrimPrefix(r.value, "status.")+"` set")
	add(r.generationAt != "", "`"+r.generationAt+"` current")
	add(row.checks != "", row.checks)
	objections := slices.Clone(r.holdsIfTrue)
	for _, name := range r.holdsIfFalse {
		objections = append(objections, name+"=False")
	}
	for _, m := range r.holdsOn {
		objections = append(objections, m.value)
	}
	add(objections != nil, "not "+strings.Join(objections, " or "))
	add(r.conventions == mustAgree, "as usual")
	return needs
}

func finalsOf(r rule) []string {
	finals := slices.Clone(r.failsIfTrue)
	for _, name := range r.failsIfFalse {
		finals = append(finals, name+"=False")
	}
	for _, m := range r.failsOn {
		finals = append(finals, m.member+" "+m.value)
	}
	for _, s := range r.states {
		finals = append(finals, s.final...)
	}
	return finals
}
