package promises

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// TestModulesHoldCopiesOfWhatTheyShare keeps each module whole in its own folder. Terraform lets a module with an
// absolute path as its source call none outside that folder.
func TestModulesHoldCopiesOfWhatTheyShare(t *testing.T) {
	files := func(folder string) []string {
		paths, err := filepath.Glob(filepath.Join(lab.Root(), folder, "*.tf"))
		labtest.Must(t, err)
		return paths
	}
	for original, copied := range map[string]string{
		"modules/route53-record/record": "modules/cloudflare-record/record",
		"modules/sources":               "modules/aws-security-group/sources",
	} {
		for _, path := range files(original) {
			text, err := os.ReadFile(path)
			labtest.Must(t, err)
			labtest.Golden(t, filepath.Join(lab.Root(), copied, filepath.Base(path)), generatedFrom(original)+string(text))
		}
		labtest.Equal(t, "the files of "+copied, len(files(copied)), len(files(original)))
	}
}

func generatedFrom(original string) string {
	return "# Generated from " + original + " by UPDATE_GOLDEN=1 go test ./dev/promises. DO NOT EDIT.\n\n"
}
