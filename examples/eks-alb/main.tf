terraform {
  required_version = ">= 1.9"
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = ">= 2.30" }
    aws        = { source = "hashicorp/aws", version = ">= 5.0" }
  }
}

variable "zone" { type = string }
variable "zone_id" { type = string }
variable "namespace" {
  type    = string
  default = "default"
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "networking.k8s.io/v1"
    kind       = "Ingress"
    metadata = {
      name        = "web"
      namespace   = var.namespace
      annotations = { "alb.ingress.kubernetes.io/scheme" = "internet-facing" }
    }
    spec = {
      ingressClassName = "alb"
      defaultBackend   = { service = { name = "web", port = { number = 80 } } }
    }
  }
}

module "web" {
  source   = "../../modules/status"
  resource = kubernetes_manifest.web
  address  = "aws"
}

data "aws_lb_hosted_zone_id" "web" {
  region             = module.web.aws_region
  load_balancer_type = module.web.aws_lb_type
}

resource "aws_route53_record" "apex" {
  zone_id = var.zone_id
  name    = var.zone
  type    = "A"
  alias {
    name                   = module.web.hostname
    zone_id                = data.aws_lb_hosted_zone_id.web.id
    evaluate_target_health = false
  }
}
