# A user's configuration, which every release takes.

variable "namespace" {}
variable "scheme" { default = "internet-facing" }

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = var.namespace, annotations = { "service.beta.kubernetes.io/aws-load-balancer-scheme" = var.scheme } }
    spec       = { type = "LoadBalancer", ports = [{ port = 443 }], selector = { app = sensitive("web") } }
  }
}

module "web" {
  source   = "./modules/status"
  resource = kubernetes_manifest.web
  address  = "ip"
}

module "named" {
  source      = "./modules/status"
  kind        = "svc"
  namespace   = var.namespace
  name        = "web"
  fields      = { ip = "spec.clusterIP" }
  settle      = "1ms"
  provisioner = false
  cluster     = { config_context = "lab" }
  depends_on  = [kubernetes_manifest.web]
}

resource "terraform_data" "rule" { triggers_replace = [module.web.ip, module.named.fields.ip] }

output "ip" { value = module.web.ip }
