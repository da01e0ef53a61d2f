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
  wait_for_load_balancer = false
}

module "web" {
  source   = "../../../modules/status"
  resource = kubernetes_service_v1.web
  kind     = "Service"
  address  = "ip"
}

output "ip" { value = module.web.ip }
