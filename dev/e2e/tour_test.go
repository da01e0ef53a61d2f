package e2e

import (
	"testing"
	"time"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubestatus/kubestatus/constructs/dns"
	"github.com/kubestatus/kubestatus/constructs/firewall"
	"github.com/kubestatus/kubestatus/constructs/kube"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// firstReleaseStack is a program written against the first release, so it must go on compiling as it is.
func firstReleaseStack(app cdktf.App, yamlText string, newRelease func(cdktf.TerraformStack) cdktf.TerraformResource) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, jsii.String("web"))
	helmRelease := newRelease(stack)
	cluster := kube.NewCluster(stack, "cluster", &kube.ClusterProps{ConfigPath: "~/.kube/config"})

	lb := kube.NewLoadBalancer(stack, "lb", &kube.LoadBalancerProps{
		Cluster:  cluster,
		Name:     "web",
		Selector: map[string]string{"app": "web"},
		Ports:    []kube.Port{{Port: 443}},
		Wait:     kube.Wait{Timeout: 5 * time.Minute},
	})
	dns.NewRecord(stack, "www", &dns.RecordProps{
		Zone:   dns.RFC2136{Zone: "example.com"},
		Name:   "www",
		Target: lb,
	})
	firewall.NewAllow(stack, "db", &firewall.AllowProps{
		On:   firewall.AWSSecurityGroup{ID: "sg-0123456789abcdef0", Port: 5432},
		From: lb,
	})
	cdktf.NewTerraformOutput(stack, jsii.String("ip"), &cdktf.TerraformOutputConfig{Value: lb.Ip()})

	attachment := kube.NewManifest(stack, "psc", &kube.ManifestProps{Cluster: cluster, YAML: yamlText})
	url := attachment.Field("status.serviceAttachmentURL")

	nginx := kube.NewStatus(stack, "nginx", &kube.StatusProps{
		Cluster: cluster, Kind: "Service", Namespace: "ingress-nginx", Name: "ingress-nginx-controller",
		DependsOn: []cdktf.ITerraformDependable{helmRelease},
	})
	host := nginx.Hostname()

	output(stack, "values", []*string{url, host})
	return stack
}

func TestFirstReleaseStackIsValidTerraform(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	useStack(t, p, func() string {
		jsiiMutex.Lock()
		defer jsiiMutex.Unlock()
		yamlText := "{apiVersion: networking.gke.io/v1, kind: ServiceAttachment, metadata: {name: psc}}"
		release := func(stack cdktf.TerraformStack) cdktf.TerraformResource { return newData(stack, "release", "") }
		return *cdktf.Testing_Synth(firstReleaseStack(cdktf.Testing_App(nil), yamlText, release), new(true))
	}())
	p.Init()
	labtest.Contains(t, p.Terraform("validate"), "The configuration is valid")
}
