terraform {
  required_version = ">= 1.9"
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = ">= 2.30" }
  }
}

variable "namespace" {
  type    = string
  default = "default"
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = var.namespace }
    spec = {
      type     = "LoadBalancer"
      selector = { app = "web" }
      ports    = [{ port = 443 }]
    }
  }
}

module "web" {
  source   = "../../../modules/status"
  resource = kubernetes_manifest.web
  address  = "ip"
}

output "ip" { value = module.web.ip }
