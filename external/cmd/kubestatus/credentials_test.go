package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

// unconfigured has KUBECONFIG but no KUBE_CONFIG_PATH.
func unconfigured(t *testing.T) *setup {
	s := newSetup(t).with("KUBE_CONFIG_PATH=")
	s.Service("web", ip)
	return s
}

func TestEachArgumentWorksAsItsVariableAndBeatsIt(t *testing.T) {
	s := unconfigured(t)
	client := s.Lab.Keys
	otherClient, err := lab.NewKeyPair()
	labtest.Must(t, err)
	named := s.file("config", fmt.Sprintf(`{"current-context": "bad",
		"clusters": [{"name": "good", "cluster": {"server": %q, "insecure-skip-tls-verify": true}}, {"name": "bad", "cluster": {"server": "https://127.0.0.1:1"}}],
		"users": [{"name": "good", "user": {"token": "subject"}}, {"name": "bad", "user": {"token": "bad"}}],
		"contexts": [{"name": "good", "context": {"cluster": "good", "user": "good"}}, {"name": "bad", "context": {"cluster": "bad", "user": "bad"}}]}`, s.Lab.URL))
	bad := s.kubeconfig("https://127.0.0.1:1", "bad")
	type setting struct{ key, variable, good, bad string }
	host := setting{"host", "KUBE_HOST", strings.TrimPrefix(s.Lab.URL, "https://"), "127.0.0.1:1"}
	token := setting{"token", "KUBE_TOKEN", "subject\n", "bad"}
	authority := setting{"cluster_ca_certificate", "KUBE_CLUSTER_CA_CERT_DATA", s.Lab.Keys.Certificate, otherClient.Certificate}
	for _, settings := range [][]setting{
		{host, token, authority, {"tls_server_name", "KUBE_TLS_SERVER_NAME", lab.ServerName, "bad.test"}},
		{host, token, {"insecure", "KUBE_INSECURE", "True", "false"}},
		{host, authority, {"client_certificate", "KUBE_CLIENT_CERT_DATA", client.Certificate, otherClient.Certificate}, {"client_key", "KUBE_CLIENT_KEY_DATA", client.Key, otherClient.Key}},
		{{"config_path", "KUBE_CONFIG_PATH", named, bad}, {"config_context", "KUBE_CTX", "good", "bad"}},
		{
			{"config_paths", "KUBE_CONFIG_PATHS", "/absent" + string(os.PathListSeparator) + named, bad},
			{"config_context_cluster", "KUBE_CTX_CLUSTER", "good", "bad"}, {"config_context_auth_info", "KUBE_CTX_AUTH_INFO", "good", "bad"},
		},
		{{"config_path", "KUBE_CONFIG_PATH", bad, named}, host, token, authority},
	} {
		arguments, good, wrong := keys{"timeout": "0"}, s, s
		for _, each := range settings {
			arguments[each.key], good, wrong = each.good, good.with(each.variable+"="+each.good), wrong.with(each.variable+"="+each.bad)
		}
		good.start(keys{"timeout": "0"}).returnsIP()
		wrong.start(arguments).returnsIP()
	}
	for key, value := range map[string]string{"config_paths": s.Lab.Kubeconfig, "config_raw": "\uFEFF" + s.Lab.KubeconfigText(s.Lab.URL, lab.Subject)} {
		s.with("KUBE_CONFIG_PATH=" + bad).start(keys{key: value, "timeout": "0"}).returnsIP()
	}
}

func TestBasicAuthentication(t *testing.T) {
	s := unconfigured(t)
	var sent atomic.Value
	server := s.scripted(always(func(writer http.ResponseWriter, request *http.Request) {
		user, password, _ := request.BasicAuth()
		sent.Store(user + ":" + password)
		writer.WriteHeader(http.StatusUnauthorized)
	}))
	for _, variable := range []string{"KUBE_USER", "KUBE_USERNAME"} {
		s.with(variable+"="+variable, "KUBE_PASSWORD=bad").start(keys{"host": server.url, "insecure": "true", "password": " p "}).exits(exitFailed)
		labtest.Equal(t, "sent", sent.Load(), any(variable+": p "))
	}
}

func TestKubeconfigAsPeopleSaveIt(t *testing.T) {
	s := unconfigured(t)
	home := t.TempDir()
	labtest.WriteFile(t, home, ".kube/config", "\uFEFF"+strings.ReplaceAll(s.Lab.KubeconfigText(s.Lab.URL, lab.Subject), "\n", "\r\n"))
	s = s.with("HOME=" + home)
	s.start(keys{"config_path": " ~/.kube/config "}).returnsIP()
	s.start(keys{"config_paths": "~/.kube/config"}).returnsIP()
	s.start(nil).isRefused("no-cluster")
}

func TestWrongCredentials(t *testing.T) {
	s := unconfigured(t)
	for name, query := range map[string]keys{
		"no-kubeconfig":      {"config_path": filepath.Join(t.TempDir(), "absent")},
		"no-kubeconfigs":     {"config_paths": filepath.Join(t.TempDir(), "absent")},
		"broken-kubeconfig":  {"config_path": s.file("config", "users:\n- user: {token: hunter2\nclusters: [")},
		"not-a-kubeconfig":   {"config_path": s.file("config", "hunter2")},
		"no-context":         {"config_path": s.Lab.Kubeconfig, "config_context": "staging"},
		"no-such-cluster":    {"config_path": s.Lab.Kubeconfig, "config_context_cluster": "staging"},
		"text-as-a-path":     {"config_path": s.Lab.KubeconfigText(s.Lab.URL, "hunter2")},
		"endless-kubeconfig": {"config_path": "/dev/zero"},
		"not-pem":            {"host": s.Lab.URL, "client_key": "aHVudGVyMg=="},
		"bad-proxy":          {"host": s.Lab.URL, "proxy_url": "ftp://user:hunter2@127.0.0.1:1"},
	} {
		s.start(query).isRefused(name)
	}
	s.start(keys{"host": s.Lab.URL, "cluster_ca_certificate": s.Lab.Keys.Certificate, "token": "hunter2"}).fails("token-rejected")
	s.start(keys{"host": strings.Replace(s.Lab.URL, "//", "//user:hunter2@", 1), "token": "subject"}).fails("untrusted-server")
}

func TestProxy(t *testing.T) {
	s := unconfigured(t)
	var tunnels atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		tunnels.Add(1)
		upstream, err := net.Dial("tcp", request.Host)
		if err != nil {
			return
		}
		client, _, _ := writer.(http.Hijacker).Hijack()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, upstream) }()
		_, _ = io.Copy(upstream, client)
		_, _ = upstream.Close(), client.Close()
	}))
	defer proxy.Close()
	s.start(keys{"config_path": s.Lab.Kubeconfig, "proxy_url": proxy.URL}).returnsIP()
	s.with("KUBE_PROXY_URL=" + proxy.URL).start(keys{"config_path": s.Lab.Kubeconfig}).returnsIP()
	labtest.Equal(t, "tunnels", tunnels.Load(), 2)
}

// plugin returns the keys for a shell script as the credential plugin. The script may call "credential TOKEN".
func (s *setup) plugin(script, timeout string) keys {
	const version = "client.authentication.k8s.io/v1"
	text, err := json.Marshal(protocol.Exec{APIVersion: version, Command: "sh", Env: keys{"DIR": s.t.TempDir()}, Args: []string{"-c",
		`credential() { printf '{"apiVersion": "` + version + `", "kind": "ExecCredential", "status": {"token": "%s"}}' "$1"; }; ` + script}})
	labtest.Must(s.t, err)
	return keys{"host": s.Lab.URL, "insecure": "true", "exec": string(text), "timeout": timeout}
}

func TestPlugin(t *testing.T) {
	s := unconfigured(t)
	s.start(s.plugin(`[ -e "$DIR/asked" ] && credential subject || credential expired; : >"$DIR/asked"`, "0")).returnsIP()
	// The sleep outlasts runLimit, so the run ends only if nothing holds its pipes.
	hanging := s.start(s.plugin("printf 'Open the login page: ' >&2; exec sleep 100", "1s"))
	runs := filepath.Join(t.TempDir(), "runs")
	rejected := s.start(s.plugin("echo run >>'"+runs+"'; credential hunter2", "5m"))
	noisy := s.gate(s.plugin(`yes "$(printf '\033[31mlog in\033[0m')" | head -n 5000 >&2; credential subject`, "5m")).exits(exitHeld).stderr.String()
	labtest.Equal(t, "a noisy plugin's lines", strings.Count(noisy, "\n") <= 22 && strings.HasPrefix(noisy, "log in\n"), true)
	s.start(s.plugin("echo The SSO session has expired. >&2; exit 255", "5m")).fails("plugin-fails")
	s.start(s.plugin(`echo '{"token": "hunter2"}'`, "5m")).fails("plugin-prints-junk")
	missing := s.plugin("", "5m")
	missing["exec"] = strings.Replace(missing["exec"], `"sh"`, `"absent-login"`, 1)
	s.start(missing).fails("plugin-missing")
	hanging.fails("plugin-hangs")
	rejected.fails("plugin-token-rejected")
	log, err := os.ReadFile(runs)
	labtest.Must(t, err)
	labtest.Equal(t, "runs of a plugin whose token is rejected", strings.Count(string(log), "run"), 3)
}

func TestRunLogsInOnce(t *testing.T) {
	s := unconfigured(t)
	s.Widget("web", `{"conditions": [{"type": "Ready", "status": "True"}]}`)
	s.store(1, "deployed", record(document(lab.Service, "web", "}"), document(lab.Widget, "web", "}")))
	for what, query := range map[string]keys{"an object": nil, "a release": wholeRelease(nil)} {
		runs := filepath.Join(t.TempDir(), "runs")
		login := s.plugin("echo run >>'"+runs+"'; credential subject", "5m")
		maps.Copy(login, query)
		s.start(login).exits(exitHeld)
		log, err := os.ReadFile(runs)
		labtest.Must(t, err)
		labtest.Equal(t, "the logins for "+what, string(log), "run\n")
	}
}

func TestInCluster(t *testing.T) {
	s := unconfigured(t)
	unshare, err := exec.LookPath("unshare")
	if err == nil {
		err = exec.Command(unshare, "-rm", "true").Run()
	}
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("a pod's files need a mount namespace: ", err)
	}
	self, err := os.Executable()
	labtest.Must(t, err)
	const inPod = `d=/var/run/secrets/kubernetes.io/serviceaccount; mount -t tmpfs none /var/run && mkdir -p $d &&
		echo subject >$d/token && echo "$CA" >$d/ca.crt && exec "$0" "$@"`
	pod := s.with("CA="+s.Lab.Keys.Certificate, "KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT="+s.Lab.URL[len("https://127.0.0.1:"):])
	pod.launch(s.query(nil), unshare, "-rm", "sh", "-c", inPod, self).returnsIP()
	gate := pod.with("KUBESTATUS_QUERY="+s.query(nil)).launch("", unshare, "-rm", "sh", "-c", inPod, self, "gate")
	labtest.Contains(t, gate.exits(exitHeld).stderr.String(), "Cluster: "+s.Lab.URL+" (the cluster that this pod runs in, since no other is configured)\nReady after")
}

func (s *setup) grant(verbs string) keys {
	return s.bind(`{"metadata": {"name": "kubestatus"},
		"rules": [{"apiGroups": [""], "resources": ["services"], "resourceNames": ["web"], "verbs": [` + verbs + `]}]}`)
}

// bind gives the reader a Role called kubestatus, and returns the keys that use it.
func (s *setup) bind(role string) keys {
	rbac := "/apis/rbac.authorization.k8s.io/v1/namespaces/" + s.Name
	s.Call(http.MethodPost, rbac+"/roles", role)
	s.Call(http.MethodPost, rbac+"/rolebindings",
		`{"metadata": {"name": "kubestatus"}, "subjects": [{"kind": "User", "name": "reader"}], "roleRef": {"kind": "Role", "name": "kubestatus"}}`)
	return keys{"token": lab.Reader}
}

func TestDocumentedRoleIsEnough(t *testing.T) {
	s := newSetup(t)
	role, err := yaml.YAMLToJSON([]byte(labtest.ReadFile(t, "examples/role.yaml")))
	labtest.Must(t, err)
	query, service := s.bind(string(role)), s.Service("web")
	run := s.gate(query).asked("watch", 2)
	service.Warn("SyncLoadBalancerFailed", "no free address")
	run.says("no free address")
	service.Assign(ip)
	run.exits(exitHeld)
}

func TestNarrowRoles(t *testing.T) {
	t.Parallel()
	for verbs, awaited := range map[string]struct {
		verb  string
		times int
	}{`"get"`: {"get", 3}, `"list"`: {"list", 3}, `"list", "watch"`: {"watch", 1}} {
		t.Run(verbs, func(t *testing.T) {
			s := newSetup(t)
			run := s.start(s.grant(verbs)).asked(awaited.verb, awaited.times)
			s.Service("web", ip)
			run.returnsIP()
		})
	}
}

func TestPollingIsOnceASecondAndHidesNothing(t *testing.T) {
	s := newSetup(t)
	s.Service("web")
	query := s.grant(`"get"`)
	query["timeout"] = "3s"
	s.start(query).fails("events-forbidden")
	if requests := s.Requests(); len(requests) > 8 || !slices.Contains(requests, "list events") {
		t.Errorf("requests: %q", requests)
	}
}

func TestRoleAllowsNothing(t *testing.T) {
	s := newSetup(t)
	s.start(keys{"token": lab.Reader}).fails("forbidden")
}
