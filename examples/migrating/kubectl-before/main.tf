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

data "external" "web" {
  program = ["sh", "-c", <<-EOT
    until ip=$(kubectl get svc/web -n "$0" -o 'jsonpath={.status.loadBalancer.ingress[0].ip}') && [ -n "$ip" ]; do sleep 5; done
    printf '{"ip": "%s"}' "$ip"
  EOT
  , var.namespace]
  depends_on = [kubernetes_manifest.web]
}

output "ip" { value = data.external.web.result.ip }
