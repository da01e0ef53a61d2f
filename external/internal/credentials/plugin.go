package credentials

import (
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubestatus/kubestatus/internal/lists"
	"github.com/kubestatus/kubestatus/internal/phrase"
)

// Plugin is a credential plugin and the end of what it wrote to stderr.
type Plugin struct {
	Config *clientcmdapi.ExecConfig
	mutex  sync.Mutex
	lines  []string
}

// capturePlugin points os.Stderr at a pipe until restore is called, for client-go to hand to the plugin. A plugin that
// hangs then holds none of Terraform's pipes.
func capturePlugin(config *clientcmdapi.ExecConfig, echo func(string)) (p *Plugin, restore func(), err error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	p = &Plugin{Config: config}
	go p.record(reader, echo)
	stderr := os.Stderr
	os.Stderr = writer
	return p, func() { os.Stderr = stderr }, nil
}

// Name is the command's first word. Any more may be arguments that were put there by mistake, and hold a secret.
func (p *Plugin) Name() string {
	if i := strings.IndexFunc(p.Config.Command, unicode.IsSpace); i >= 0 {
		return p.Config.Command[:i] + " ..."
	}
	return p.Config.Command
}

// record takes what has come as it comes, since a prompt ends in no line break.
func (p *Plugin) record(stderr io.Reader, echo func(string)) {
	const keptLines, echoedLines = 8, 20
	chunk, echoed := make([]byte, 64<<10), 0
	for size, err := stderr.Read(chunk); err == nil; size, err = stderr.Read(chunk) {
		for line := range strings.Lines(string(chunk[:size])) {
			if line = phrase.OneLine(line); line == "" {
				continue
			}
			switch echoed++; {
			case echo == nil:
			case echoed <= echoedLines:
				echo(line)
			case echoed == echoedLines+1:
				echo("The rest of the credential plugin's output is left out.")
			}
			p.mutex.Lock()
			if !slices.Contains(p.lines, line) {
				p.lines = append(p.lines[max(len(p.lines)-keptLines+1, 0):], line)
			}
			p.mutex.Unlock()
		}
	}
}

// LastOutput returns the plugin's last lines, each once, as hints. A nil *Plugin has none.
func (p *Plugin) LastOutput() []string {
	if p == nil {
		return nil
	}
	// Its last lines may still be in the pipe.
	time.Sleep(20 * time.Millisecond)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return lists.Map(p.lines, func(line string) string { return "The plugin said: " + line })
}
