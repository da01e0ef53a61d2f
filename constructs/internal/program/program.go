// Package program gives a stack the kubestatus program, and finds files from the folder in which Terraform runs.
package program

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubestatus/kubestatus/constructs/internal/synth"
	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

const (
	modulePath     = "github.com/kubestatus/kubestatus"
	programPackage = modulePath + "/external/cmd/kubestatus"
	hostPlatform   = runtime.GOOS + "/" + runtime.GOARCH
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// Provide returns what Terraform must run: a program that is ready, or else one that the synth builds for a platform.
func Provide(owner constructs.Construct, ready, platform string) string {
	if ready = strings.TrimSpace(cmp.Or(ready, os.Getenv(protocol.EnvProgram))); ready != "" {
		return CommandPath(ready)
	}
	name := "kubestatus"
	if platform = canonicalPlatform(platform); platform != "" {
		name += "-" + strings.ReplaceAll(platform, "/", "-")
		if !slices.Contains(platforms, platform) {
			synth.Refuse(owner, "ProgramPlatform", "%q is not one of %s", platform, strings.Join(platforms, ", "))
		}
	}
	platform = cmp.Or(platform, hostPlatform)
	if strings.HasPrefix(platform, "windows/") {
		name += ".exe"
	}
	synth.StackOf(owner).AddFile(name, func(path string) error { return writeProgram(platform, path) })
	return "./" + name
}

// canonicalPlatform also takes Terraform's spelling, linux_amd64.
func canonicalPlatform(platform string) string {
	return strings.NewReplacer("_", "/", "-", "/").Replace(strings.ToLower(strings.TrimSpace(platform)))
}

// ListSeparator returns what stands between two paths on a platform.
func ListSeparator(platform string) string {
	if strings.HasPrefix(cmp.Or(canonicalPlatform(platform), hostPlatform), "windows/") {
		return ";"
	}
	return ":"
}

// built maps each platform to the program that this process has built for it.
var built sync.Map

// writeProgram builds once for each platform, and copies that for other stacks.
func writeProgram(platform, path string) error {
	if earlier, ok := built.Load(platform); ok {
		if content, err := os.ReadFile(earlier.(string)); err == nil {
			// A program that is running cannot be written to, but it can be removed.
			_ = os.Remove(path)
			return os.WriteFile(path, content, 0o755)
		}
	}
	dir, err := moduleFolder()
	if err == nil {
		goos, goarch, _ := strings.Cut(platform, "/")
		// Go leaves an output that is up to date as it is, which keeps a warm synth quick.
		build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, programPackage)
		build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
		if output, failure := build.CombinedOutput(); failure != nil {
			err = fmt.Errorf("%w\n%s", failure, output)
		}
	}
	if err != nil {
		return fmt.Errorf("kubestatus cannot be built; run 'go mod tidy', or name a ready one in ClusterProps.Program or %s: %w", protocol.EnvProgram, err)
	}
	built.Store(platform, path)
	return nil
}

// moduleFolder returns a folder in which "go build" gives the program at the same version as these constructs:
// the working one if its module agrees, else the folder that they were compiled from.
func moduleFolder() (string, error) {
	listed, err := exec.Command("go", "list", "-m", "-f", "{{.Version}}", modulePath).Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", err
	}
	if err == nil && strings.TrimSpace(string(listed)) == linkedVersion() {
		return "", nil
	}
	_, file, _, _ := runtime.Caller(0)
	root := filepath.Join(file, "../../../..")
	if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil {
		return "", errors.New("the synth is not running in the Go module that it was built from")
	}
	return root, nil
}

// linkedVersion is "" when this module is the main one, as "go list" has it.
func linkedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range info.Deps {
			if dependency.Path == modulePath {
				return dependency.Version
			}
		}
	}
	return ""
}

// FromSynthFolder makes a path absolute, since Terraform runs in the stack's folder under cdktf.out.
func FromSynthFolder(path string) string {
	path = strings.TrimSpace(path)
	if absolute, err := filepath.Abs(path); err == nil && path != "" && path[0] != '~' && path[0] != '/' && !tf.HasToken(path) {
		return absolute
	}
	return path
}

// CommandPath leaves a bare name to the PATH.
func CommandPath(command string) string {
	if command = strings.TrimSpace(command); filepath.Base(command) == command {
		return command
	}
	return FromSynthFolder(command)
}
