package credentials

import (
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"k8s.io/client-go/rest"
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

// Transport returns what adds the credentials to each request, and the plugin that supplies them, or nil.
// echo gets each line of the plugin's stderr, and may be nil.
func Transport(config *rest.Config, echo func(line string)) (transport http.RoundTripper, plugin *Plugin, err error) {
	if config.ExecProvider != nil {
		// client-go hands the plugin what os.Stderr is now. With a pipe there, one that hangs holds none of Terraform's.
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, nil, err
		}
		defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
		os.Stderr, plugin = writer, &Plugin{Config: config.ExecProvider}
		go plugin.record(reader, echo)
	}
	transport, err = rest.TransportFor(config)
	return transport, plugin, err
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
