terraform {
  required_version = ">= 1.9"
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = ">= 2.30" }
    dns        = { source = "hashicorp/dns", version = ">= 3.0" }
  }
}

provider "dns" {
  update {} # The server and its key come from DNS_UPDATE_*.
}

variable "zone" { type = string }
variable "gateway_class" { type = string }
variable "namespace" {
  type    = string
  default = "default"
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "gateway.networking.k8s.io/v1"
    kind       = "Gateway"
    metadata   = { name = "web", namespace = var.namespace }
    spec = {
      gatewayClassName = var.gateway_class
      listeners        = [{ name = "http", protocol = "HTTP", port = 80 }]
    }
  }
}

module "web" {
  source   = "../../modules/status"
  resource = kubernetes_manifest.web
  address  = "ipv4,ipv6"
}

resource "dns_a_record_set" "www" {
  zone      = "${var.zone}."
  name      = "www"
  addresses = module.web.ipv4s
  ttl       = 60
}

resource "dns_aaaa_record_set" "www" {
  zone      = "${var.zone}."
  name      = "www"
  addresses = module.web.ipv6s
  ttl       = 60
}
