package main

import (
	"fmt"
	"strings"
)

// approach is one way to get a Service's address, as HCL for the Service numbered INDEX.
type approach struct {
	name, hcl, address string
}

const manifestHCL = `
resource "kubernetes_manifest" "webINDEX" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web-INDEX", namespace = "NAMESPACE" }
    spec       = { type = "LoadBalancer", ports = [{ port = 80 }] }
  }
  %s
}
`

// releaseHCL installs a ConfigMap and the Service, which is the last to be ready.
const releaseHCL = `
resource "helm_release" "webINDEX" {
  name      = "web-INDEX"
  namespace = "NAMESPACE"
  chart     = "ROOT/dev/bench/testdata/chart"
  wait      = %t
}
`

var (
	bareDataSource = approach{"bare", fmt.Sprintf(manifestHCL, "") + `
data "external" "webINDEX" {
  program    = ["kubestatus"]
  query      = { kind = "Service", namespace = "NAMESPACE", name = "web-INDEX", address = "ip" }
  depends_on = [kubernetes_manifest.webINDEX]
}`, "data.external.webINDEX.result.ip"}

	statusModule = approach{"module", fmt.Sprintf(manifestHCL, "") + `
module "webINDEX" {
  source   = "ROOT/modules/status"
  resource = kubernetes_manifest.webINDEX
  address  = "ip"
}`, "module.webINDEX.ip"}

	moduleAlone = approach{"modules", `
module "webINDEX" {
  source    = "ROOT/modules/status"
  kind      = "Service"
  namespace = "NAMESPACE"
  name      = "web-INDEX"
  address   = "ip"
}`, "module.webINDEX.ip"}

	idleBlocks = approach{"idle", `
module "webINDEX" {
  source = "ROOT/dev/bench/testdata/idle"
}`, "module.webINDEX.ip"}

	onceModule = approach{"once", fmt.Sprintf(releaseHCL, false) + `
module "webINDEX" {
  source  = "ROOT/modules/once"
  release = helm_release.webINDEX
}`, "null\n  depends_on = [module.webINDEX]"}

	helmWait = approach{"helm", fmt.Sprintf(releaseHCL, true), "helm_release.webINDEX.id"}

	kubectlScript = approach{"kubectl", fmt.Sprintf(manifestHCL, "") + `
data "external" "webINDEX" {
  program = ["sh", "-c", <<-EOT
    kubectl wait svc/$0 -n NAMESPACE --for='jsonpath={.status.loadBalancer.ingress[0].ip}' --timeout=10m >/dev/null &&
    kubectl get svc/$0 -n NAMESPACE -o 'jsonpath={.status.loadBalancer.ingress[0]}'
  EOT
  , "web-INDEX"]
  depends_on = [kubernetes_manifest.webINDEX]
}`, "data.external.webINDEX.result.ip"}

	waitBlock = approach{"wait", fmt.Sprintf(manifestHCL, `wait { fields = { "status.loadBalancer.ingress[0].ip" = "^[0-9.]+$" } }`) + `
data "kubernetes_resource" "webINDEX" {
  api_version = "v1"
  kind        = "Service"
  metadata {
    name      = "web-INDEX"
    namespace = "NAMESPACE"
  }
  depends_on = [kubernetes_manifest.webINDEX]
}`, "data.kubernetes_resource.webINDEX.object.status.loadBalancer.ingress[0].ip"}

	typedResource = approach{"typed", `
resource "kubernetes_service_v1" "webINDEX" {
  metadata {
    name      = "web-INDEX"
    namespace = "NAMESPACE"
  }
  spec {
    type = "LoadBalancer"
    port { port = 80 }
  }
  wait_for_load_balancer = true
}`, "kubernetes_service_v1.webINDEX.status[0].load_balancer[0].ingress[0].ip"}
)

// configuration writes the blocks out once for each index, with a resource that depends on the address.
// Under Terraform's count, each dependent would wait for every instance.
func (a approach) configuration(count int) string {
	blocks := a.hcl + `
resource "terraform_data" "dependentINDEX" {
  input = ` + a.address + `
}
`
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(blocks, "INDEX", fmt.Sprint(i)))
	}
	return all.String()
}
