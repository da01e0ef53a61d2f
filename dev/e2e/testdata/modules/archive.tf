provider "dns" {
  update {}
}

variable "namespace" {}
variable "zone" {}
variable "program" { default = null }

module "web" {
  source    = "https://github.com/kubestatus/kubestatus/releases/download/VERSION/kubestatus-modules_VERSION.tar.gz//modules/status"
  kind      = "Service"
  namespace = var.namespace
  name      = "web"
  address   = "ipv4"
}

# Terraform copies the first block's files for this one, and must keep their run bits.
module "copy" {
  source    = "https://github.com/kubestatus/kubestatus/releases/download/VERSION/kubestatus-modules_VERSION.tar.gz//modules/status"
  kind      = "Service"
  namespace = var.namespace
  name      = "web"
  program   = var.program
}

resource "dns_a_record_set" "www" {
  zone      = "${var.zone}."
  name      = "www"
  addresses = distinct(concat(module.web.ipv4s, module.copy.ipv4s))
}

module "up" {
  source    = "https://github.com/kubestatus/kubestatus/releases/download/VERSION/kubestatus-modules_VERSION.tar.gz//modules/once"
  kind      = "Service"
  namespace = var.namespace
  name      = "web"
}

module "app" {
  source    = "https://github.com/kubestatus/kubestatus/releases/download/VERSION/kubestatus-modules_VERSION.tar.gz//modules/release"
  name      = "app"
  namespace = var.namespace
  chart     = "./chart"
}

module "teardown" {
  source     = "https://github.com/kubestatus/kubestatus/releases/download/VERSION/kubestatus-modules_VERSION.tar.gz//modules/teardown"
  after      = dns_a_record_set.www
  namespaces = [var.namespace]
  except     = ["Service/web"]
}
