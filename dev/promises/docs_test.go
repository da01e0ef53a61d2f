package promises

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md", "examples/*/*.md", "modules/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(lab.Root(), pattern))
		labtest.Must(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			labtest.Must(t, err)
			texts[path] = string(text)
		}
	}
	return texts
}

// A block after a "from" comment is part of that tested file. Other Go and HCL is run by the end-to-end tests, and so
// are the pages that show a message of their own.
func TestExcerptsMatchTheirFiles(t *testing.T) {
	block := regexp.MustCompile("(?s)(?:<!-- from (\\S+) -->\n)?```(go|hcl|yaml|text)\n(.*?)```")
	for page, text := range pages(t) {
		followed := page == filepath.Join(lab.Root(), "README.md") || strings.HasPrefix(filepath.Base(page), "start-")
		for _, match := range block.FindAllStringSubmatch(text, -1) {
			switch file, language, excerpt := match[1], match[2], match[3]; {
			case file != "":
				// Golden messages have PORT for the lab's port, where the docs show the usual one.
				labtest.Contains(t, labtest.ReadFile(t, file), strings.ReplaceAll(excerpt, ":6443", ":PORT"))
			case !followed && (filepath.Base(filepath.Dir(page)) != "docs" || language == "yaml" || language == "text"):
				t.Errorf("%s does not say where this is from:\n%s", page, excerpt)
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	for page, text := range all {
		for _, link := range captures(`\]\(([^):]+)\)`, text) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(anchor, "-", ",?[ -]") + `$`)
			if _, err := os.Stat(target); err != nil || anchor != "" && !heading.MatchString(all[target]) {
				t.Errorf("%s links to %s", page, link)
			}
		}
	}
}
