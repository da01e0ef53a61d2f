terraform {
  required_version = ">= 1.9"
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = ">= 2.30" }
    azurerm    = { source = "hashicorp/azurerm", version = ">= 4.0" }
  }
}

provider "azurerm" {
  features {}
}

variable "zone" { type = string }
variable "resource_group" { type = string }
variable "postgres_id" { type = string }
variable "namespace" {
  type    = string
  default = "default"
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "networking.k8s.io/v1"
    kind       = "Ingress"
    metadata   = { name = "web", namespace = var.namespace }
    spec = {
      ingressClassName = "webapprouting.kubernetes.azure.com"
      defaultBackend   = { service = { name = "web", port = { number = 80 } } }
    }
  }
}

module "web" {
  source   = "../../modules/status"
  resource = kubernetes_manifest.web
  address  = "ipv4"
}

resource "azurerm_dns_a_record" "www" {
  resource_group_name = var.resource_group
  zone_name           = var.zone
  name                = "www"
  ttl                 = 60
  records             = module.web.ipv4s
}

resource "azurerm_postgresql_flexible_server_firewall_rule" "web" {
  server_id = var.postgres_id
  name      = "web"
  # one() fails if there are several, where ipv4 would leave the others out.
  start_ip_address = one(module.web.ipv4s)
  end_ip_address   = one(module.web.ipv4s)
}
