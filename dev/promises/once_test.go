package promises

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// TestOnceTriggers records the hash of each sort of once wait. Another hash would run the wait again at an upgrade,
// when its Job may be long gone.
func TestOnceTriggers(t *testing.T) {
	p := labtest.NewProject(t)
	p.Write("main.tf", strings.ReplaceAll(labtest.ReadFile(t, "dev/promises/testdata/once.tf"), "../../../modules/", filepath.Join(lab.Root(), "modules")+"//"))
	p.Init()
	p.Apply()
	var lines []string
	for _, resource := range p.State().Get(`resources.#(name=="wait")#`).Array() {
		lines = append(lines, resource.Get("module").Str+" "+resource.Get("instances.0.attributes.triggers_replace.value").Raw)
	}
	labtest.Promised(t, "testdata/once-triggers.txt", lines)
}
