// Package cloud lets the real AWS, Google and Azure providers run on loopback. It shows what a provider sends, and
// nothing of what a real cloud would do with it.
package cloud

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"k8s.io/client-go/util/cert"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

// Mock stands in for Google's and Azure's APIs, and for EKS. It is also the providers' proxy and metadata server, and
// refuses both, so that no default of theirs leaves loopback.
type Mock struct {
	plain, secure *httptest.Server
	caFile        string
	lab           *lab.Lab

	mutex     sync.Mutex
	resources map[string]object
}

type object = map[string]any

type call struct {
	*http.Request
	path string
	body object
}

// NewMock runs a mock until the test ends.
func NewMock(t testing.TB, l *lab.Lab) *Mock {
	t.Helper()
	m := &Mock{lab: l, resources: map[string]object{}}
	m.plain, m.secure = httptest.NewServer(m), httptest.NewTLSServer(m)
	certificate, err := cert.EncodeCertificates(m.secure.Certificate())
	labtest.Must(t, err)
	m.caFile = labtest.WriteFile(t, t.TempDir(), "ca.crt", string(certificate))
	t.Cleanup(m.plain.Close)
	t.Cleanup(m.secure.Close)
	return m
}

// Env returns the variables that point the google and azurerm providers, and calls to EKS, at the mock.
func (m *Mock) Env() []string {
	return []string{
		"HTTPS_PROXY=" + m.plain.URL, "HTTP_PROXY=" + m.plain.URL, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
		"GCE_METADATA_HOST=" + m.plain.Listener.Addr().String(), "SSL_CERT_FILE=" + m.caFile,
		"GOOGLE_PROJECT=lab", "GOOGLE_OAUTH_ACCESS_TOKEN=stand-in",
		"GOOGLE_DNS_CUSTOM_ENDPOINT=" + m.plain.URL + "/dns/v1/", "GOOGLE_COMPUTE_CUSTOM_ENDPOINT=" + m.plain.URL + "/compute/v1/",
		"GOOGLE_CONTAINER_CUSTOM_ENDPOINT=" + m.plain.URL + "/container/v1/", "AWS_ENDPOINT_URL_EKS=" + m.plain.URL + "/eks",
		"ARM_METADATA_HOSTNAME=" + m.secure.Listener.Addr().String(),
		"ARM_SUBSCRIPTION_ID=" + azureID, "ARM_TENANT_ID=" + azureID, "ARM_CLIENT_ID=" + azureID, "ARM_CLIENT_SECRET=stand-in",
		"ARM_USE_CLI=false", "ARM_USE_MSI=false", "ARM_USE_OIDC=false",
		"ARM_RESOURCE_PROVIDER_REGISTRATIONS=none", "ARM_PROVIDER_ENHANCED_VALIDATION=false",
	}
}

// Resource returns what was last sent for the resource whose path ends in suffix, in any letter case.
// A Google record's path ends in /NAME/TYPE.
func (m *Mock) Resource(suffix string) gjson.Result {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for path, resource := range m.resources {
		if strings.HasSuffix(path, strings.ToLower(suffix)) {
			return gjson.Parse(encode.JSON(resource))
		}
	}
	return gjson.Result{}
}

// ServeHTTP implements http.Handler.
func (m *Mock) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	c := call{Request: request, path: strings.ToLower(request.URL.Path)}
	body, _ := io.ReadAll(request.Body)
	_ = json.Unmarshal(body, &c.body)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	code, reply := http.StatusForbidden, object{}
	switch {
	case request.Method == http.MethodConnect, request.URL.IsAbs(), strings.Contains(c.path, "computemetadata"):
	case strings.HasPrefix(c.path, "/dns/"):
		code, reply = http.StatusOK, m.googleDNS(c)
	case strings.HasPrefix(c.path, "/compute/"):
		code, reply = m.googleFirewall(c)
	case strings.HasPrefix(c.path, "/container/"):
		code, reply = http.StatusOK, m.gkeCluster(path.Base(c.path))
	case strings.HasPrefix(c.path, "/eks/"):
		code, reply = http.StatusOK, m.eksCluster(path.Base(c.path))
	default:
		code, reply = m.azure(c, writer.Header())
	}
	writer.Header().Set("Content-Type", "application/json")
	writer.WriteHeader(code)
	_ = json.NewEncoder(writer).Encode(reply)
}

func (m *Mock) stored(path string, notFound object) (int, object) {
	if resource, ok := m.resources[path]; ok {
		return http.StatusOK, resource
	}
	return http.StatusNotFound, object{"error": notFound}
}

// The region and the VPC of every EKS cluster.
const (
	Region     = "us-east-1"
	ClusterVPC = "vpc-0123"
)

func (m *Mock) authority() string {
	return base64.StdEncoding.EncodeToString([]byte(m.lab.Keys.Certificate))
}

// eksCluster describes the lab as EKS would.
func (m *Mock) eksCluster(name string) object {
	return object{"cluster": object{
		"name": name, "arn": "arn:aws:eks:" + Region + ":123456789012:cluster/" + name, "status": "ACTIVE", "createdAt": 1,
		"endpoint": m.lab.URL, "certificateAuthority": object{"data": m.authority()}, "resourcesVpcConfig": object{"vpcId": ClusterVPC},
	}}
}

// gkeCluster describes the lab as GKE would, whose endpoint has no scheme. The provider needs the empty members.
func (m *Mock) gkeCluster(name string) object {
	return object{
		"name": name, "status": "RUNNING", "endpoint": strings.TrimPrefix(m.lab.URL, "https://"), "masterAuth": object{"clusterCaCertificate": m.authority()},
		"legacyAbac": object{}, "networkConfig": object{},
	}
}
