package labtest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
)

// Releases has a commit for each format of state, oldest first.
var Releases = []string{"4bf87a7", "298f8c6", "9383fa4"}

// LatestRelease is the last of them.
var LatestRelease = Releases[len(Releases)-1]

func runIn(t testing.TB, dir string, command ...string) {
	t.Helper()
	run := exec.Command(command[0], command[1:]...)
	run.Dir, run.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	_, err := lab.Output(run)
	Must(t, err)
}

// made maps a name to its folder.
var made sync.Map

// MadeOnce returns a folder that lasts for the whole run, and that the first caller with this name fills.
func MadeOnce(t testing.TB, name string, fill func(dir string)) string {
	t.Helper()
	type folder struct {
		sync.Mutex
		path string
	}
	entry, _ := made.LoadOrStore(name, &folder{})
	f := entry.(*folder)
	f.Lock()
	defer f.Unlock()
	if f.path == "" {
		dir, err := os.MkdirTemp(NewSpace(t).Lab.Dir, name)
		Must(t, err)
		fill(dir)
		f.path = dir
	}
	return f.path
}

func buildIn(t testing.TB, root, folder, tags, program string) {
	t.Helper()
	runIn(t, root, "go", "build", "-trimpath", "-ldflags=-s -w", "-tags="+tags, "-o", program, "./"+folder)
}

// Release returns the folder of a release's source, and its program. Every test shares both.
func Release(t testing.TB, commit string) (source, program string) {
	t.Helper()
	dir := MadeOnce(t, commit, func(dir string) {
		runIn(t, lab.Root(), "sh", "-c", `git archive --prefix=source/ "$0" | tar -x -C "$1"`, commit, dir)
		buildIn(t, filepath.Join(dir, "source"), "external/cmd/kubestatus", "", filepath.Join(dir, "bin", "kubestatus"))
	})
	return filepath.Join(dir, "source"), filepath.Join(dir, "bin", "kubestatus")
}

// App builds a folder of the checkout with the constructs of a release, or with the checkout's own if commit is "".
func App(t testing.TB, commit, folder, tags string) string {
	t.Helper()
	return filepath.Join(MadeOnce(t, strings.ReplaceAll(folder, "/", "-")+"-"+cmp.Or(commit, "checkout"), func(dir string) {
		root := lab.Root()
		if commit != "" {
			root, _ = Release(t, commit)
			Must(t, os.RemoveAll(filepath.Join(root, folder)))
			Must(t, os.CopyFS(filepath.Join(root, folder), os.DirFS(filepath.Join(lab.Root(), folder))))
		}
		buildIn(t, root, folder, tags, filepath.Join(dir, "app"))
	}), "app")
}
