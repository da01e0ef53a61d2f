package promises

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// declaration is a top-level block of a module. The patterns here lean on "terraform fmt", which CI checks.
type declaration struct{ kind, name, body string }

// setting returns the expression of an argument, or "" if there is none.
func (d declaration) setting(name string) string {
	return strings.Join(captures(`(?m)^  `+name+` += (.*?)(?: # .*)?$`, d.body), "")
}

// moduleFolders lists the folders under modules/ that match a pattern and hold a module.
func moduleFolders(t *testing.T, pattern string) []string {
	root := filepath.Join(lab.Root(), "modules")
	paths, err := filepath.Glob(filepath.Join(root, pattern, "versions.tf"))
	labtest.Must(t, err)
	var folders []string
	for _, path := range paths {
		folders = append(folders, strings.TrimPrefix(filepath.Dir(path), root+string(filepath.Separator)))
	}
	return folders
}

func declarations(t *testing.T, folder string) []declaration {
	paths, err := filepath.Glob(filepath.Join(lab.Root(), "modules", folder, "*.tf"))
	labtest.Must(t, err)
	block := regexp.MustCompile(`(?ms)^(\w+) "([^\n]+?)" \{\n(.*?)^\}`)
	var all []declaration
	for _, path := range paths {
		text, err := os.ReadFile(path)
		labtest.Must(t, err)
		for _, match := range block.FindAllStringSubmatch(string(text), -1) {
			all = append(all, declaration{match[1], strings.ReplaceAll(match[2], `" "`, "."), match[3]})
		}
	}
	return all
}

// TestInterfacesOfTheOtherModules does for the rest what TestModuleInterface does for status.
// Of an inner module it records only the addresses in the state.
func TestInterfacesOfTheOtherModules(t *testing.T) {
	var lines []string
	for _, folder := range append(moduleFolders(t, "*"), moduleFolders(t, "*/*")...) {
		isPublic := filepath.Dir(folder) == "."
		for _, d := range declarations(t, folder) {
			line := fmt.Sprintf("%s: %s %s", folder, d.kind, d.name)
			if strings.HasPrefix(folder, "status") || d.kind == "data" || !isPublic && d.kind != "resource" {
				continue
			}
			lines = append(lines, line)
			for _, name := range []string{"type", "default", "nullable", "sensitive", "count", "for_each"} {
				if value := d.setting(name); value != "" && (name != "type" || d.kind == "variable") {
					lines = append(lines, line+": "+name+" = "+value)
				}
			}
		}
	}
	labtest.Promised(t, "testdata/other-modules.txt", lines)
}
