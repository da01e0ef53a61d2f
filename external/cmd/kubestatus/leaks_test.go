package main

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kubestatus/kubestatus/internal/encode"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/lab/property"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

const marker = "MARKER"

// misplacedSecrets gives, for each credential key, values that hold the secret wherever people put one by design or by mistake.
func misplacedSecrets(s *setup, secret string) map[string][]string {
	server := strings.TrimPrefix(s.Lab.URL, "https://")
	pem := "-----BEGIN CERTIFICATE-----\n" + secret + "\n-----END CERTIFICATE-----"
	kubeconfig := func(cluster, user string) string {
		return fmt.Sprintf(`{"current-context": "a", "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],`+
			` "clusters": [{"name": "a", "cluster": {%s}}], "users": [{"name": "a", "user": {%s}}]}`, cluster, user)
	}
	good, token := fmt.Sprintf(`"server": %q, "insecure-skip-tls-verify": true`, s.Lab.URL), fmt.Sprintf(`"token": %q`, secret)
	texts := []string{
		s.Lab.KubeconfigText(s.Lab.URL, secret), kubeconfig(good, token), kubeconfig(good, token+`, "username": "u"`),
		kubeconfig(fmt.Sprintf(`"server": %q`, "https://u:"+secret+"@"+server), token),
		kubeconfig(good+fmt.Sprintf(`, "proxy-url": %q`, "http://u:"+secret+"@127.0.0.1:1"), token),
		kubeconfig(good, fmt.Sprintf(`"client-certificate": %q, "client-key": %[1]q`, pem)),
		kubeconfig(good, fmt.Sprintf(`"token": [%q]`, secret)), kubeconfig(good, fmt.Sprintf(`"client-key-data": %q`, secret)),
	}
	paths := append([]string{base64.StdEncoding.EncodeToString([]byte(texts[1])) + marker}, texts...)
	for _, text := range texts {
		paths = append(paths, s.file("config", text))
	}
	exec := func(version, command string) string {
		return encode.Readable(protocol.Exec{APIVersion: version, Command: command, Args: []string{secret}, Env: keys{"A": secret}}, "")
	}
	const version = "client.authentication.k8s.io/v1"
	return map[string][]string{
		"host": {s.Lab.URL, "https://u:" + secret + "@" + server}, "proxy_url": {"http://u:" + secret + "@127.0.0.1:1", "ftp://u:" + secret + "@a"},
		"token": {secret}, "password": {secret}, "insecure": {"true", secret},
		"cluster_ca_certificate": {secret, pem}, "client_certificate": {secret, pem}, "client_key": {secret, pem},
		"config_path": paths, "config_paths": paths, "config_raw": paths[:1+len(texts)], "config_context": texts,
		"exec": {secret, exec(secret, "true"), exec(version, "absent-login "+secret), exec(version, "echo")},
	}
}

func TestNoCredentialIsEverPrinted(t *testing.T) {
	s := newSetup(t).with("KUBE_CONFIG_PATH=")
	s.Service("web")
	property.Check(t, func(rt *rapid.T) {
		secret := marker + rapid.SampledFrom([]string{"", " ", `"`, "@", "%", ":", "\n", "\\", "é"}).Draw(rt, "character") + marker
		candidates, query, env := misplacedSecrets(s, secret), keys{"timeout": "0"}, []string{}
		for _, key := range protocol.Keys() {
			if candidates[key.Name] == nil || rapid.IntRange(0, 4).Draw(rt, "sets "+key.Name) < 4 && key.Name != protocol.KeyHost {
				continue
			}
			value := rapid.SampledFrom(candidates[key.Name]).Draw(rt, key.Name)
			if len(key.Variables) > 0 && rapid.Bool().Draw(rt, "as a variable") {
				env = append(env, key.Variables[0]+"="+value)
			} else {
				query[key.Name] = value
			}
		}
		if strings.Contains(fmt.Sprint(query, env), "config") {
			// The kubeconfig has a server of its own.
			delete(query, protocol.KeyHost)
		}
		args := rapid.SampledFrom([][]string{nil, {"gate"}, {"peek"}, {"read"}}).Draw(rt, "command")
		if args != nil {
			query[protocol.KeyVersion] = ""
		}
		text := s.query(query)
		run := s.with(append(env, "KUBESTATUS_QUERY="+text)...).command(text, args...)
		<-run.ended
		printed := run.stdout.String() + run.stderr.String()
		labtest.Lacks(t, printed, marker, "goroutine ", "another version")
		// Each answer is about the Service, which has no address, or about a credential.
		if !regexp.MustCompile(`Service \S+/web|^kubestatus: |The cluster cannot be read`).MatchString(printed) {
			rt.Fatalf("it printed no verdict: %q", printed)
		}
	})
}
