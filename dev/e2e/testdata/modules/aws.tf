variable "namespace" {}
variable "zone_id" {}
variable "vpc_id" {}
variable "revision" { default = 1 }
variable "alias_host" { default = "a-1.elb.eu-west-1.amazonaws.com" }
variable "primary_host" { default = "a-1.elb.eu-west-1.amazonaws.com" }
variable "failover" {
  type    = any
  default = null
}
variable "api_type" { default = "CNAME" }

module "web" {
  source       = "git::https://github.com/kubestatus/kubestatus//modules/status"
  kind         = "Service"
  namespace    = var.namespace
  name         = "web"
  address      = "ipv4_or_hostname"
  secrets      = { ip = "spec.clusterIP" } # A sensitive output must not make the record sensitive.
  triggers     = var.revision
  move_timeout = 0
}

module "nodes" {
  source       = "git::https://github.com/kubestatus/kubestatus//modules/status"
  kind         = "Service"
  namespace    = var.namespace
  name         = "nodes"
  triggers     = var.revision
  move_timeout = 0
}

module "www" {
  source  = "git::https://github.com/kubestatus/kubestatus//modules/route53-record"
  zone    = "example.com"
  zone_id = var.zone_id
  name    = "www"
  target  = module.web
}

module "db_access" {
  source = "git::https://github.com/kubestatus/kubestatus//modules/aws-security-group"
  vpc_id = var.vpc_id
  port   = 5432
  from   = module.nodes.cidrs
}

module "both_families" {
  source      = "git::https://github.com/kubestatus/kubestatus//modules/aws-security-group"
  vpc_id      = var.vpc_id
  name        = " dns "
  description = "DNS"
  tags        = { team = "web" }
  port        = 53
  end_port    = 54
  protocol    = " UDP "
  family      = "dualstack"
  from        = concat(coalesce(module.nodes.ips, []), ["2001:DB8::10"])
}

module "records" {
  for_each = {
    "WWW.example.com." = { type = " aaaa ", targets = [{ ipv6s = ["2001:DB8:0::10"] }] }
    "*.apps"           = { type = "alias_aaaa", targets = [{ hostname = var.alias_host }] }
    api                = { type = var.api_type, targets = [{ hostname = "lb.example.net", ipv4s = module.nodes.ipv4s }] }
  }
  source  = "git::https://github.com/kubestatus/kubestatus//modules/route53-record"
  zone    = " Example.com. "
  zone_id = var.zone_id
  name    = each.key
  type    = each.value.type
  targets = each.value.targets
}

module "apex" {
  source  = "git::https://github.com/kubestatus/kubestatus//modules/route53-record"
  zone    = "example.com"
  zone_id = var.zone_id
  name    = "@"
  targets = [module.nodes, { ipv4s = ["198.51.100.1"] }]
}

output "groups" { value = [module.db_access.id, module.both_families.id] }
output "fqdn" { value = module.www.fqdn }

module "allowed" {
  source = "git::https://github.com/kubestatus/kubestatus//modules/sources"
  from   = module.nodes.cidrs
}

output "allowed" { value = module.allowed.ipv4_cidrs }

module "east" {
  source   = "git::https://github.com/kubestatus/kubestatus//modules/route53-record"
  zone     = "example.com"
  zone_id  = var.zone_id
  name     = "shop"
  target   = module.web
  weighted = { id = "east", weight = 50 }
  failover = var.failover
}

module "routed" {
  for_each = {
    west    = { name = "shop", target = { ipv4s = ["198.51.100.1"] }, weighted = { id = " west ", weight = 0 } }
    primary = { name = "status", target = { hostname = var.primary_host }, failover = { id = "main", primary = true } }
    standby = { name = "status", target = { ipv4s = ["198.51.100.1"] }, failover = { id = "standby", primary = false } }
  }
  source   = "git::https://github.com/kubestatus/kubestatus//modules/route53-record"
  zone     = "example.com"
  zone_id  = var.zone_id
  name     = each.value.name
  target   = each.value.target
  weighted = try(each.value.weighted, null)
  failover = try(each.value.failover, null)
}
