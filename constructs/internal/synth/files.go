package synth

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/internal/tf"
	"github.com/kubestatus/kubestatus/internal/encode"
)

// AddFile has write put a file into the stack's folder at each real synth. cdktf.Testing_Synth writes none.
func (s *Stack) AddFile(name string, write func(path string) error) {
	if s.files == nil {
		s.files = map[string]func(string) error{}
		s.SetSynthesizer(&synthesizer{s.Synthesizer(), s})
	}
	s.files[name] = write
}

// Rewrite has edit change the configuration that CDKTF has written, at each real synth.
func (s *Stack) Rewrite(edit func(config map[string]any)) {
	s.AddFile("cdk.tf.json", func(path string) error {
		text, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("the constructs need a synth to JSON, not to HCL: %w", err)
		}
		config, err := encode.FromJSON(string(text))
		if err != nil {
			return err
		}
		edit(tf.Members(config))
		return os.WriteFile(path, []byte(encode.Readable(config, "  ")+"\n"), 0o644)
	})
}

// AddFolder is AddFile for a folder that is embedded.
func (s *Stack) AddFolder(name string, files embed.FS, folder string) {
	s.AddFile(name, func(path string) error {
		inside, err := fs.Sub(files, folder)
		return errors.Join(err, os.RemoveAll(path), os.CopyFS(path, inside))
	})
}

type synthesizer struct {
	inner cdktf.IStackSynthesizer
	stack *Stack
}

// Synthesize implements cdktf.IStackSynthesizer.
func (s *synthesizer) Synthesize(session cdktf.ISynthesisSession) {
	s.inner.Synthesize(session)
	dir, err := filepath.Abs(filepath.Join(*session.Outdir(), *session.Manifest().ForStack(s.stack.TerraformStack).WorkingDirectory))
	for name, write := range s.stack.files {
		if err == nil {
			err = write(filepath.Join(dir, name))
		}
	}
	if err != nil {
		// A panic is how CDKTF reports every synth error in Go.
		panic(fmt.Errorf("%s: %w", *s.stack.Node().Path(), err))
	}
}
