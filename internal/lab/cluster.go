package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion/scheme"
	"k8s.io/client-go/rest"
)

const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseStarted, ResponseComplete]
rules:
  - {level: Metadata, users: [subject, reader]}
  - {level: None}
`

func (l *Lab) startCluster(ctx context.Context) error {
	apiPort := FreePort()
	l.URL, l.Kubeconfig = "https://127.0.0.1:"+apiPort, l.file("kubeconfig")
	if err := l.writeClusterFiles(); err != nil {
		return err
	}
	clientPort := FreePort()
	clients, peers := "http://127.0.0.1:"+clientPort, "http://127.0.0.1:"+FreePort()
	_, err := l.Serve(ctx, Server{Tool: "etcd", IsReady: Listening(clientPort), Args: []string{
		"--data-dir=etcd", "--unsafe-no-fsync", "--listen-client-urls=" + clients, "--advertise-client-urls=" + clients,
		"--listen-peer-urls=" + peers, "--initial-advertise-peer-urls=" + peers, "--initial-cluster=default=" + peers,
	}})
	if err != nil {
		return err
	}
	l.apiServer = Server{Tool: "kube-apiserver", Dir: l.Dir, IsReady: l.serving("/readyz", "/api/v1/namespaces/default"), Args: []string{
		"--etcd-servers=" + clients, "--secure-port=" + apiPort, "--bind-address=127.0.0.1",
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
		"--tls-cert-file=ca.crt", "--tls-private-key-file=server.key", "--client-ca-file=ca.crt",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--disable-admission-plugins=ServiceAccount",
		"--service-account-issuer=" + l.URL, "--service-account-key-file=server.key",
		"--service-account-signing-key-file=server.key", "--audit-policy-file=audit.yaml", "--audit-log-path=audit.log",
	}}
	return l.StartAPIServer(ctx)
}

func (l *Lab) writeClusterFiles() (err error) {
	if l.Keys, err = NewKeyPair(); err != nil {
		return err
	}
	config := &rest.Config{Host: l.URL, BearerToken: Admin, QPS: -1, WarningHandler: rest.NoWarnings{}}
	config.CAData, config.NegotiatedSerializer = []byte(l.Keys.Certificate), scheme.Codecs.WithoutConversion()
	l.client, err = rest.UnversionedRESTClientFor(config)
	return errors.Join(err, writeFiles(l.Dir, map[string]string{
		"ca.crt":     l.Keys.Certificate,
		"server.key": l.Keys.Key,
		"tokens.csv": "admin,admin,1,system:masters\nsubject,subject,2,system:masters\nreader,reader,3,readers\n",
		"audit.yaml": auditPolicy,
		"kubeconfig": l.KubeconfigText(l.URL, Subject),
		"admin.conf": l.KubeconfigText(l.URL, Admin),
	}))
}

// AdminKubeconfig returns the file that controllers use, which keeps them out of Requests.
func (l *Lab) AdminKubeconfig() string { return l.file("admin.conf") }

// KubeconfigText returns a kubeconfig whose context, lab, reaches server as user and trusts the lab's authority.
func (l *Lab) KubeconfigText(server, user string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: lab
clusters:
  - name: lab
    cluster:
      server: %s
      certificate-authority: %q
users:
  - name: lab
    user:
      token: %s
contexts:
  - name: lab
    context:
      cluster: lab
      user: lab
`, server, l.file("ca.crt"), user)
}

// StartAPIServer starts the API server again after StopAPIServer, with the same data and address.
func (l *Lab) StartAPIServer(ctx context.Context) (err error) {
	l.stopAPIServer, err = l.Serve(ctx, l.apiServer)
	return err
}

// StopAPIServer kills the API server, as a crash would.
func (l *Lab) StopAPIServer() { l.stopAPIServer() }

// Requests lists what Subject and Reader have asked in a namespace with such a user agent, each as a verb and a resource.
func (l *Lab) Requests(agent, namespace string) ([]string, error) {
	log, err := os.ReadFile(l.file("audit.log"))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	var requests []string
	for line := range strings.Lines(string(log)) {
		if !strings.Contains(line, strconv.Quote(namespace)) {
			continue // A long run has many lines, and this is far quicker than parsing.
		}
		if entry := gjson.Parse(line); entry.Get("objectRef.namespace").Str == namespace && strings.HasPrefix(entry.Get("userAgent").Str, agent) {
			requests = append(requests, entry.Get("verb").Str+" "+entry.Get("objectRef.resource").Str)
		}
	}
	return requests, err
}

// managedControllers are those behind workloads, claims and deletion. The node lifecycle controller is left out,
// since it would taint every Node for want of a kubelet.
var managedControllers = []string{
	"deployment-controller", "replicaset-controller", "statefulset-controller", "daemonset-controller", "job-controller",
	"persistentvolume-binder-controller", "serviceaccount-controller", "serviceaccount-token-controller",
	"namespace-controller", "garbage-collector-controller",
}

// StartControllerManager runs kube-controller-manager until the lab stops. It acts on every namespace, so the lab
// must not be a shared one. There is no scheduler and no kubelet: a Pod stays Pending until its status is written.
func (l *Lab) StartControllerManager(ctx context.Context) error {
	// With a secure port, it would listen on every interface.
	_, err := l.Serve(ctx, Server{Tool: "kube-controller-manager", Dir: l.Dir, Args: []string{
		"--kubeconfig=" + l.AdminKubeconfig(), "--secure-port=0", "--leader-elect=false", "--flex-volume-plugin-dir=" + l.file("flex"),
		"--service-account-private-key-file=server.key", "--root-ca-file=ca.crt", "--controllers=" + strings.Join(managedControllers, ","),
	}, IsReady: l.serving("/api/v1/namespaces/default/serviceaccounts/default")})
	return err
}
