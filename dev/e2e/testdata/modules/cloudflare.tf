variable "zone_id" { default = "0123" }
variable "addresses" { type = any }
variable "type" { default = null }
variable "revision" { default = 1 }

# It stands for a status module, whose outputs are unknown in a plan that changes the revision.
module "web" {
  source    = "./web"
  addresses = var.addresses
  revision  = var.revision
}

module "www" {
  source  = "git::https://github.com/kubestatus/kubestatus//modules/cloudflare-record"
  zone    = "example.com"
  zone_id = var.zone_id
  name    = "www"
  target  = module.web
  proxied = true
}

module "apex" {
  source  = "git::https://github.com/kubestatus/kubestatus//modules/cloudflare-record"
  zone    = "example.com"
  zone_id = var.zone_id
  name    = "@"
  type    = var.type
  target  = var.type == "CNAME" || var.revision > 2 ? { ipv4s = [], hostname = "LB.example.net." } : { ipv4s = module.web.ipv4s, hostname = null }
}
