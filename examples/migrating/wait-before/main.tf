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
  wait {
    fields = { "status.loadBalancer.ingress[0].ip" = "^[0-9.]+$" }
  }
}

data "kubernetes_resource" "web" {
  api_version = "v1"
  kind        = "Service"
  metadata {
    name      = "web"
    namespace = var.namespace
  }
  depends_on = [kubernetes_manifest.web]
}

output "ip" { value = data.kubernetes_resource.web.object.status.loadBalancer.ingress[0].ip }
