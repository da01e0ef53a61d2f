package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// snippets returns each page's own blocks of a language, apart from those of Getting started, which are followed.
func snippets(t *testing.T, language string) map[string][]string {
	paths, err := filepath.Glob(filepath.Join(lab.Root(), "docs", "*.md"))
	labtest.Must(t, err)
	found := map[string][]string{}
	for _, path := range paths {
		page := strings.TrimSuffix(filepath.Base(path), ".md")
		for _, block := range blocksOf(labtest.ReadFile(t, "docs/"+page+".md")) {
			if block.language == language && !block.isExcerpt() && !strings.HasPrefix(page, "start-") {
				found[page] = append(found[page], block.text)
			}
		}
	}
	labtest.Equal(t, "some pages have snippets", len(found) > 3, true)
	return found
}

// goProgram synthesizes an app and a stack, which its one verb fills.
const goProgram = `package main

import (
	"time"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/firewall"
	"github.com/kubestatus/kubestatus/constructs/kube"
)

var _, _, _ = time.Second, dns.A, firewall.IPv4

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("stack"))
	%s
	app.Synth()
}
`

// buildGo returns the path of a CDKTF app with that body.
func buildGo(t *testing.T, p *labtest.Project, body string) string {
	t.Helper()
	source, program := labtest.WriteFile(t, t.TempDir(), "main.go", fmt.Sprintf(goProgram, body)), filepath.Join(t.TempDir(), "app")
	goTool(t, p, "build", "-C", lab.Root(), "-o", program, source)
	return program
}

// givenInGo is what a block of Go may use without declaring it, besides app, stack and what its page declared earlier.
const givenInGo = `
cluster := kube.NewCluster(stack, "given", nil)
zone := dns.RFC2136{Zone: "example.com"}
lb := kube.NewStatus(stack, "given-lb", &kube.StatusProps{Cluster: cluster, Kind: "Service", Name: "lb"})
east := kube.NewStatus(stack, "given-east", &kube.StatusProps{Cluster: cluster, Kind: "Service", Name: "east"})
west := kube.NewStatus(stack, "given-west", &kube.StatusProps{Cluster: cluster, Kind: "Service", Name: "west"})
password := *cdktf.NewTerraformVariable(stack, jsii.String("password"), &cdktf.TerraformVariableConfig{}).StringValue()
`

func TestGoSnippetsSynthesize(t *testing.T) {
	t.Parallel()
	p, body := labtest.NewProject(t), ""
	p.Write("k8s/web.yaml", "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 443}]}}\n---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}")
	for page, blocks := range snippets(t, "go") {
		body += fmt.Sprintf("stack = cdktf.NewTerraformStack(app, jsii.String(%q))\n", page)
		// Each block is a scope inside the one before it, so it can use that one's names or declare them again.
		for _, block := range append([]string{givenInGo}, blocks...) {
			body += "{\n" + block
			for _, declared := range regexp.MustCompile(`(?m)^(\w+) :=`).FindAllStringSubmatch(block, -1) {
				body += "_ = " + declared[1] + "\n"
			}
		}
		body += strings.Repeat("}\n", len(blocks)+1)
	}
	p.Run(buildGo(t, p, body))
	stacks, err := filepath.Glob(filepath.Join(p.Dir, "cdktf.out", "stacks", "*"))
	labtest.Must(t, err)
	labtest.Equal(t, "each page has a stack", len(stacks) > len(snippets(t, "go")), true)
}

const statusSource = `source = "git::https://` + modulePath + `//modules/status"`

// givenInHCL is what a block of HCL may refer to without declaring it.
var givenInHCL = map[string]string{
	"kubernetes_manifest.web": `resource "kubernetes_manifest" "web" { manifest = { apiVersion = "v1", kind = "Service", metadata = { name = "web" } } }`,
	"helm_release.ingress":    "resource \"helm_release\" \"ingress\" {\nname = \"ingress\"\nchart = \"ingress\"\n}",
	"var.service_annotations": `variable "service_annotations" { default = {} }`,
	"aws_eks_node_group.main": "resource \"aws_eks_node_group\" \"main\" {\ncluster_name = \"a\"\nnode_role_arn = \"a\"\nsubnet_ids = [\"a\"]\nscaling_config {\ndesired_size = 1\nmax_size = 1\nmin_size = 1\n}\n}",
	"var.token":               `variable "token" { default = "made-up" }`,
	"module.web":              "module \"web\" {\n" + statusSource + "\nkind = \"Service\"\nname = \"web\"\n}",
}

func TestHCLSnippetsAreValid(t *testing.T) {
	usesOnceModule(t)
	t.Parallel()
	p, calls := labtest.NewProject(t), ""
	for page, blocks := range snippets(t, "hcl") {
		for i, block := range blocks {
			if strings.HasPrefix(block, "moved {") {
				block += blocks[0]
			}
			name, text := fmt.Sprint(page, "-", i+1), block
			for reference, declaration := range givenInHCL {
				header, _, _ := strings.Cut(declaration, "{")
				if strings.Contains(block, reference) && !strings.Contains(block, "from = "+reference) && !strings.Contains(block, header) {
					text += declaration + "\n"
				}
			}
			p.Write(name+"/main.tf", strings.ReplaceAll(text, "git::https://"+modulePath+"//modules/", filepath.Join(lab.Root(), "modules")+"//"))
			calls += fmt.Sprintf("module %q { source = \"./%[1]s\" }\n", name)
		}
	}
	p.Write("main.tf", calls)
	p.Init()
	labtest.Contains(t, p.Terraform("validate"), "The configuration is valid")
}
