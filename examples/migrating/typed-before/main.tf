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

resource "kubernetes_service_v1" "web" {
  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    type     = "LoadBalancer"
    selector = { app = "web" }
    port { port = 443 }
  }
  wait_for_load_balancer = true
}

output "ip" { value = kubernetes_service_v1.web.status[0].load_balancer[0].ingress[0].ip }
