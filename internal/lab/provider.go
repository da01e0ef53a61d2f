package lab

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
)

var reattachLine = regexp.MustCompile(`TF_REATTACH_PROVIDERS='(.+)'`)

// StartProvider runs a Terraform provider in dir until stop is called, with the lab's environment and env. flag is the
// one that makes it serve by itself. It returns the provider's entry for TF_REATTACH_PROVIDERS, as JSON.
func (l *Lab) StartProvider(ctx context.Context, dir string, env []string, program, flag string) (entry string, stop func(), err error) {
	own, err := os.MkdirTemp(l.Dir, "provider")
	if err != nil {
		return "", nil, err
	}
	p := newProcess(own, filepath.Base(program))
	if err := p.run(dir, slices.Concat(l.Env(), env, []string{"PLUGIN_UNIX_SOCKET_DIR=" + own}), program, flag); err != nil {
		return "", nil, err
	}
	err = p.await(ctx, func() bool {
		log, _ := os.ReadFile(p.log)
		if match := reattachLine.FindSubmatch(log); match != nil {
			entry = gjson.GetBytes(match[1], "*").Raw
		}
		return entry != ""
	})
	return entry, p.stop, err
}
