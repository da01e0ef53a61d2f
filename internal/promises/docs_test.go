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

// Each block of Go, HCL or YAML, and each message, follows a comment that names the tested file that it is part of.
func TestSnippetsComeFromTestedFiles(t *testing.T) {
	snippet := regexp.MustCompile("(?s)(?:<!-- from (\\S+) -->\n)?```(?:go|hcl|yaml|text)\n(.*?)```")
	for page, text := range pages(t) {
		for _, match := range snippet.FindAllStringSubmatch(text, -1) {
			if match[1] == "" {
				t.Errorf("%s does not say where this is from:\n%s", page, match[2])
				continue
			}
			labtest.Contains(t, labtest.ReadFile(t, match[1]), match[2])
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
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(anchor, "-", "[ -]") + `$`)
			if _, err := os.Stat(target); err != nil || anchor != "" && !heading.MatchString(all[target]) {
				t.Errorf("%s links to %s", page, link)
			}
		}
	}
}
