package main

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"
)

var (
	terminalCodes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)
	// storyLine is a line of Terraform's that says what happened to the Service, the wait or the record.
	storyLine = regexp.MustCompile(`((kubernetes_manifest|dns_a_record_set)\.\S+( \(.*\))?: (Creation|Modifications|Destruction) complete after \w+)|` +
		`\(local-exec\): ((Cluster:|Waiting:|Warning|Ready) .*)|((Plan:|No changes\.|Apply complete!|Destroy complete!|Error:) .*)`)
)

// tellStory prints the few lines of a tool's output that the demo is about.
func tellStory(output io.Reader, out io.Writer) {
	var last string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		line := storyLine.FindString(terminalCodes.ReplaceAllString(lines.Text(), ""))
		if line = strings.TrimSpace(strings.Replace(line, "(local-exec):", "kubestatus:", 1)); line != "" && line != last {
			last = line
			_, _ = fmt.Fprintln(out, "   ", line)
		}
	}
	_, _ = io.Copy(io.Discard, output)
}
