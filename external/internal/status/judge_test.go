package status

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kubestatus/kubestatus/internal/kinds"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
	"github.com/kubestatus/kubestatus/internal/lab/property"
	"github.com/kubestatus/kubestatus/internal/protocol"
)

const nlb = "k8s-web-0123456789-0123456789abcdef.elb.eu-west-1.amazonaws.com"

var (
	service = kinds.Kind{Name: "Service"}
	gateway = kinds.Kind{Group: "gateway.networking.k8s.io", Name: "Gateway"}
	widget  = kinds.Kind{Group: "example.com", Name: "Widget"}
	node    = kinds.Kind{Name: "Node"}
	knative = kinds.Kind{Group: "serving.knative.dev", Name: "Service"}
)

// pairs reads "key=value key=value".
func pairs(text string) map[string]string {
	values := map[string]string{}
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		values[key] = value
	}
	return values
}

func rulesFor(t testing.TB, keys string) *Rules {
	t.Helper()
	query, err := protocol.Parse(pairs("kind=k name=web " + keys))
	labtest.Must(t, err)
	return Compile(query)
}

// judge looks at an object of generation 2 with that status.
func judge(t testing.TB, kind kinds.Kind, keys, status string, resolved ...netip.Addr) Verdict {
	t.Helper()
	rules := rulesFor(t, keys)
	object := `{"metadata": {"name": "web", "uid": "u", "generation": 2}, "spec": {"type": "LoadBalancer"}, "status": ` + status + `}`
	var lookups Lookups
	if resolved != nil {
		lookups = Lookups{nlb: resolved}
	}
	return rules.NewSet(kind, []Object{NewObject(object)}, lookups).Verdict()
}

func ingress(addresses ...string) string {
	var entries []string
	for _, address := range addresses {
		key := "hostname"
		if _, err := netip.ParseAddr(address); err == nil {
			key = "ip"
		}
		entries = append(entries, fmt.Sprintf("{%q: %q}", key, address))
	}
	return `{"loadBalancer": {"ingress": [` + strings.Join(entries, ",") + `]}}`
}

func conditions(entries ...string) string {
	return `{"url": "u", "conditions": [` + strings.Join(entries, ",") + `]}`
}

func entry(conditionType, status string, generation int) string {
	return fmt.Sprintf(`{"type": %q, "status": %q, "observedGeneration": %d, "reason": "Why"}`, conditionType, status, generation)
}

func parents(conditions ...string) string {
	var entries []string
	for i, condition := range conditions {
		entries = append(entries, fmt.Sprintf(`{"parentRef": {"name": "gateway-%d"}, "conditions": [%s]}`, i, condition))
	}
	return `{"parents": [` + strings.Join(entries, ",") + `]}`
}

const nodeAddresses = `{"addresses": [{"type": "InternalIP", "address": "10.0.0.1"}, {"type": "ExternalIP", "address": "203.0.113.1"},
	{"type": "Hostname", "address": "worker-a"}]}`

func TestReady(t *testing.T) {
	mixed := ingress("10.0.0.4", "2001:DB8::1", "198.51.100.10", "fd00::1", "198.51.100.9", "100.64.0.1", "::ffff:198.51.100.9")
	const internal = "internal-app-1.us-east-1.elb.amazonaws.com"
	for _, c := range []struct {
		kind               kinds.Kind
		keys, status, want string
	}{
		{service, "", mixed, `ip=198.51.100.9 ipv6=2001:db8::1 hostname= cidrs=["198.51.100.9/32","198.51.100.10/32","2001:db8::1/128"]`},
		{service, "scope=private", mixed, `ips=["10.0.0.4","100.64.0.1","fd00::1"]`},
		{service, "scope=all", mixed, `ips=["198.51.100.9","198.51.100.10","10.0.0.4","100.64.0.1","2001:db8::1","fd00::1"]`},
		{service, "", ingress("10.0.0.4", "2001:db8::1"), `ips=["10.0.0.4","2001:db8::1"]`},
		{service, "", ingress("B.example.com.", "a.example.com", "b.example.com"), `address=a.example.com hostnames=["a.example.com","B.example.com"] ips=[]`},
		{service, "", ingress(internal, "z.example.com"), `hostnames=["z.example.com"] aws_lb_name=`},
		{service, "scope=private", ingress(internal, "z.example.com"), `hostnames=["z.example.com","` + internal + `"]`},
		{service, "address=aws", ingress("a.example.com", nlb), "hostname=" + nlb + " aws_lb_name=k8s-web-0123456789 aws_lb_type=network aws_region=eu-west-1"},
		{service, "address=ipv4_or_hostname", ingress(nlb), "ipv4s=[] hostname=" + nlb},
		{service, "address=none", "null", "status={} name=web uid=u address="},
		{service, "field.t=spec.type", "{}", "t=LoadBalancer"},
		{knative, "", "{}", "status={}"},
		{gateway, "", `{"addresses": [{"value": "192.0.2.1"}, {"type": "Hostname", "value": "a.example.com"}, {"type": "NamedAddress", "value": "b.example.com"}]}`,
			`ips=["192.0.2.1"] hostnames=["a.example.com"]`},
		{widget, "address_path=status.a", `{"a": ["https://u:p@App.example.com:8443/x", "[2001:db8::1]:443", "192.0.2.1/32", "0.0.0.0", ""]}`,
			`ips=["192.0.2.1","2001:db8::1"] hostnames=["App.example.com"]`},
		{widget, "address_path=status.a", `{"a": ["192.0.2.2, 192.0.2.1,", "postgres://u:a,b@db.example.com/x,y", {}, {"ports": [{"port": 1}]}, "::"]}`,
			`ips=["192.0.2.1","192.0.2.2"] hostnames=["db.example.com"]`},
		{widget, "address_path=status.a", `{"a": [{"address": "192.0.2.1", "port": 1}, {"host": "a.example.com"}, {"ip": "192.0.2.2", "host": "worker"}]}`,
			`ips=["192.0.2.1","192.0.2.2"] hostnames=["a.example.com"]`},
		{node, "", nodeAddresses, `ips=["203.0.113.1"] hostnames=["worker-a"]`},
		{node, "address=any scope=public", nodeAddresses, `address=203.0.113.1 hostnames=[]`},
		{node, "", "{}", "ips=[]"},
		{gateway, "", `{"addresses": [{"value": "192.0.2.1"}], "conditions": [` + entry("Accepted", "False", 2) + `,` + entry("Programmed", "True", 1) + `]}`, "ip=192.0.2.1"},
		{widget, "field.s=status.conditions[1].status field.all=status.conditions", conditions(entry("Old", "True", 1), entry("Ready", "True", 2)), "s=True"},
		{widget, "condition=Ready field.r=status.conditions[0].reason fail.r=*", conditions(entry("Failed", "True", 1), entry("Ready", "True", 2)), "r="},
		{widget, "condition=Accepted", parents(entry("Accepted", "True", 2), entry("Accepted", "True", 2)), "name=web"},
		{widget, "field.ip=status.ip match.ip=*", `{"ip": "anything"}`, "ip=anything ips=[]"},
		{widget, "field.error=status.error fail.error=*", "{}", "error="},
		{widget, "field.u=status.url", `{"url": "u", "observedGeneration": "abc123"}`, "u=u"},
		{widget, "field.u=status.url check_generation=false", `{"url": "u", "observedGeneration": 1}`, "u=u"},
		{widget, "condition=ready,STALLED=false", conditions(entry("Ready", "True", 2), entry("Stalled", "False", 2), entry("Other", "False", 1)), "name=web"},
		{widget, "condition=Ready fail_condition=Failed", conditions(entry("Ready", "True", 2), entry("Failed", "True", 1)), "name=web"},
	} {
		verdict := judge(t, c.kind, c.keys, c.status)
		labtest.Equal(t, c.keys+" "+c.status+": the reason", verdict.Reason, "")
		for key, want := range pairs(c.want) {
			if got, ok := verdict.Result[key]; !ok || got != want {
				t.Errorf("%s %s: %s is %q, not %q", c.keys, c.status, key, got, want)
			}
		}
		for _, key := range protocol.ResultKeys() {
			if _, ok := verdict.Result[key]; !ok {
				t.Errorf("%s: the result lacks %s", c.keys, key)
			}
		}
	}
}

func TestNotReady(t *testing.T) {
	for _, c := range []struct {
		kind         kinds.Kind
		keys, status string
		state        State
		reason       string
	}{
		{service, "", `{"loadBalancer": {"ingress": [{}]}}`, Pending, "has no address"},
		{service, "", ingress("0.0.0.0", "::"), Pending, "has no address"},
		{service, "address=ipv4,ipv6", ingress("192.0.2.1"), Pending, "has no IPv6 address"},
		{service, "address=ipv4_or_hostname", ingress("2001:db8::1"), Pending, "has no IPv4 address or host name"},
		{service, "scope=public", ingress("10.0.0.1"), Pending, "has no public address"},
		{service, "address=aws", ingress("a.example.com"), Pending, "has no AWS load balancer host name"},
		{service, "address=ip", ingress("a.example.com"), Pending, "has no IP address"},
		{service, "address=ip", ingress(nlb), Failed, "will never have an IP address"},
		{service, "address=ip resolve=true", ingress(nlb), Unresolved, "not resolved"},
		{gateway, "", `{"addresses": [{"type": "NamedAddress", "value": "192.0.2.1"}]}`, Pending, "has no address"},
		{widget, "address_path=status.a", `{"a": ["pending", "<pending>", "192.0.2.300", "N/A", 8080]}`, Pending, "has no address"},
		{widget, "address_path=status.a", `{"a": ["192.0.2.1", "198.51.100.0/24"]}`, Pending, "has a range"},
		{service, "", ingress("224.0.0.1", "255.255.255.255", "0.0.0.1", "ff02::1"), Pending, "has no address"},
		{gateway, "", `{"addresses": [{"value": "192.0.2.1"}], "conditions": [` + entry("Accepted", "False", 1) + `]}`, Pending, "generation 2"},
		{widget, "field.s=status.conditions[0].status", conditions(entry("Ready", "True", 1)), Pending, "generation 2"},
		{widget, `field.s={..conditions[?(@.type=="Ready")].status}`, conditions(entry("Ready", "True", 1)), Pending, "generation 2"},
		{widget, "field.s=status.parents[*].conditions[0].status fail.s=True", parents(entry("Accepted", "True", 1)), Pending, "generation 2"},
		{widget, "fail_condition=Failed", `{"observedGeneration": 1, "conditions": [` + entry("Failed", "True", 2) + `]}`, Failed, "Failed=True"},
		{widget, "field.r=status.conditions[0].reason fail.r=Why", `{"observedGeneration": 1, "conditions": [` + entry("Failed", "True", 2) + `]}`, Failed, "has failed"},
		{widget, "fail_condition=Failed", `{"observedGeneration": 1, "conditions": [{"type": "Failed", "status": "True"}]}`, Pending, "generation 2"},
		{widget, "condition=Accepted", parents(entry("Accepted", "True", 2), entry("Other", "True", 2)), Pending, "has no condition Accepted=True"},
		{widget, "condition=Accepted", parents(entry("Accepted", "True", 2), entry("Accepted", "True", 1)), Pending, "generation 2"},
		{widget, "fail_condition=Accepted=False", parents(entry("Accepted", "True", 2), entry("Accepted", "False", 2)), Failed, "parent gateway-1 has Accepted=False"},
		{widget, "field.u=status.url match.u=^https", `{"url": "pending"}`, Pending, "that matches /^https/"},
		{widget, "field.u=status.url fail.u=^Error", `{"url": "Error"}`, Failed, "has failed"},
		{widget, "field.u=status.a.b", `{"a": [{"b": 1}]}`, Failed, "can never have status.a.b"},
		{widget, "field.u=status.url", `{"url": "u", "observedGeneration": "1"}`, Pending, "has no status for generation 2"},
		{widget, "field.u=status.url fail.u=*", `{"url": "u", "observedGeneration": 1}`, Pending, "generation 2"},
		{widget, "condition=Ready", conditions(entry("Ready", "True", 1)), Pending, "generation 2"},
		{widget, "condition=Ready=False", conditions(), Pending, "has no condition Ready=False"},
		{widget, "field.u=status.url fail_condition=Failed", conditions(entry("Failed", "True", 1)), Pending, "generation 2"},
		{widget, "condition=Ready fail_condition=Failed", conditions(entry("Ready", "True", 2), entry("Failed", "True", 2)), Failed, "Failed=True (Why)"},
	} {
		verdict := judge(t, c.kind, c.keys, c.status)
		if verdict.State != c.state || !strings.Contains(verdict.Reason, c.reason) || c.state != Unresolved && verdict.Result != nil {
			t.Errorf("%s %s: got %+v", c.keys, c.status, verdict)
		}
	}
}

func TestReadyIsPartOfTheVerdict(t *testing.T) {
	const selector = `"spec": {"selector": {"matchLabels": {"app": "web"}}}`
	job := kinds.Kind{Group: "batch", Name: "Job"}
	for _, c := range []struct {
		kind         kinds.Kind
		object, pods string
		state        State
		lacksStatus  bool
	}{
		{job, selector, "app=web", Pending, false},
		{job, selector + `, "status": ` + conditions(entry("Failed", "True", 0)), "app=web", Failed, false},
		{job, selector + `, "status": ` + conditions(entry("Complete", "True", 0)), "", Ready, false},
		{kinds.Kind{Name: "ReplicationController"}, `"spec": {"selector": {"app": "web"}}`, "", Pending, false},
		{kinds.Kind{Name: "ConfigMap"}, "", "", Ready, false},
		{service, `"spec": {"type": "ClusterIP"}`, "", Ready, false},
		{widget, selector, "", Pending, true},
	} {
		verdict := rulesFor(t, "ready=true").judge(c.kind, NewObject("{"+c.object+"}"), nil)
		labtest.Equal(t, c.kind.Name+" "+c.object, []any{verdict.State, verdict.PodSelector, verdict.lacksStatus}, []any{c.state, c.pods, c.lacksStatus})
	}
	labtest.Equal(t, "a kind with no status", rulesFor(t, "ready=true").ForKindWithNoStatus(widget).judge(widget, NewObject("{}"), nil).State, Ready)
}

func TestUnreadableEntryHoldsTheWholeList(t *testing.T) {
	for _, bad := range []string{
		`"pending"`, `"203.0.113.10-203.0.113.20"`, `"203.0.113.10-20"`, `"203.0.113.002"`, `"192.0.2.2,pending"`, `"224.0.0.1"`, `8080`, `"Waiting..."`,
		`{"ip": "198.51.100.0/24"}`, `{"ip": "a/24"}`, `{"ip": "pending"}`, `{"value": "pending"}`, `{"hostname": "not a name"}`, `{"endpoint": "192.0.2.2"}`,
	} {
		verdict := judge(t, widget, "address_path=status.a", `{"a": ["192.0.2.1", `+bad+`]}`)
		if verdict.State != Pending || !strings.Contains(verdict.Reason, "at status.a") {
			t.Errorf("%s: got %+v", bad, verdict)
		}
	}
}

func TestMessageHasTheCause(t *testing.T) {
	for want, c := range map[string]struct {
		kind         kinds.Kind
		keys, object string
	}{
		"an entry with the members endpoint, zone": {widget, "address_path=status.a", `"status": {"a": [{"zone": "a", "endpoint": "b"}]}`},
		"LoadBalancerPortsError=True (Why)":        {service, "", `"spec": {"type": "LoadBalancer"}, "status": ` + conditions(entry("LoadBalancerPortsError", "True", 0))},
		"FailureTarget=True":                       {widget, "condition=Complete", `"status": ` + conditions(entry("FailureTarget", "True", 0))},
		"port 80 has the error Mixed":              {service, "", `"spec": {"type": "LoadBalancer"}, "status": {"loadBalancer": {"ingress": [{"ports": [{"port": 80, "error": "Mixed"}]}]}}`},
		"listener https has ResolvedRefs=False":    {gateway, "", `"status": {"listeners": [{"name": "https", "conditions": [` + entry("ResolvedRefs", "False", 0) + `]}]}`},
		"NamespaceContentRemaining=True":           {kinds.Kind{Name: "Namespace"}, "", `"metadata": {"deletionTimestamp": "now"}, "status": ` + conditions(entry("NamespaceContentRemaining", "True", 0))},
		`address_path = "spec.externalIPs"`:        {service, "", `"spec": {"externalIPs": ["192.0.2.1"]}`},
		`address_path = "spec.externalName"`:       {service, "", `"spec": {"type": "ExternalName"}`},
		"A headless Service":                       {service, "", `"spec": {"clusterIP": "None"}`},
		"nodePort":                                 {service, "", `"spec": {"type": "NodePort"}`},
	} {
		verdict := rulesFor(t, c.keys).judge(c.kind, NewObject("{"+c.object+"}"), nil)
		labtest.Contains(t, fmt.Sprint(verdict.Seen, verdict.Hints), want)
	}
}

func TestOneAddressOfEachFamilyAskedForIsProbed(t *testing.T) {
	for address, want := range map[string][]string{"any": {"192.0.2.1"}, "ipv6": {"2001:db8::1"}, "ip,ipv4,ipv6": {"192.0.2.1", "2001:db8::1"}} {
		labtest.Equal(t, address, judge(t, service, "address="+address, ingress("2001:db8::1", "192.0.2.2", "192.0.2.1")).ToProbe, want)
	}
}

func TestResolvedAddressesAreScopedToo(t *testing.T) {
	private := netip.MustParseAddr("10.0.0.1")
	labtest.Equal(t, "auto", judge(t, service, "address=ip resolve=true", ingress(nlb), private).Result["ip"], "10.0.0.1")
	labtest.Equal(t, "public", judge(t, service, "address=ip resolve=true scope=public", ingress(nlb), private).State, Pending)
}

func TestResultDoesNotDependOnOrder(t *testing.T) {
	pool := []string{"192.0.2.9", "192.0.2.10", "10.0.0.1", "2001:db8::1", "fe80::1", "::ffff:192.0.2.9", "a.example.com", "A.example.com", nlb, "internal-" + nlb}
	property.Check(t, func(rt *rapid.T) {
		entries := rapid.SliceOf(rapid.SampledFrom(pool)).Draw(rt, "entries")
		keys := "scope=" + string(rapid.SampledFrom(protocol.Scopes()).Draw(rt, "scope")) +
			" address=" + string(rapid.SampledFrom(protocol.Addresses()).Draw(rt, "address"))
		one, other := judge(t, service, keys, ingress(entries...)), judge(t, service, keys, ingress(rapid.Permutation(entries).Draw(rt, "order")...))
		delete(one.Result, protocol.ResultStatus)
		delete(other.Result, protocol.ResultStatus)
		one.Object, other.Object = nil, nil
		if fmt.Sprint(one) != fmt.Sprint(other) {
			rt.Fatalf("%+v\n%+v", one, other)
		}
	})
}

func TestIngressBehindAFrontBalancerGivesOnlyThat(t *testing.T) {
	const alb = "a-1.eu-west-1.elb.amazonaws.com"
	look := func(enabled string, hostnames ...string) Verdict {
		object := fmt.Sprintf(`{"metadata": {"name": "web", "annotations": {"alb.ingress.kubernetes.io/enable-frontend-nlb": %q}}, "status": %s}`, enabled, ingress(hostnames...))
		return rulesFor(t, "address=hostname").NewSet(kinds.Kind{Group: "networking.k8s.io", Name: "Ingress"}, []Object{NewObject(object)}, nil).Verdict()
	}
	labtest.Equal(t, "before the NLB is listed", look("true", alb).State, Pending)
	labtest.Equal(t, "with both", look("true", alb, nlb).Result["hostnames"], `["`+nlb+`"]`)
	labtest.Equal(t, "with none asked for", look("false", alb).Result["hostname"], alb)
}
