terraform {
  required_version = ">= 1.9"
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = ">= 2.30" }
    aws        = { source = "hashicorp/aws", version = ">= 5.0" }
  }
}

variable "namespace" {
  type    = string
  default = "default"
}

resource "kubernetes_manifest" "api" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata = {
      name        = "api"
      namespace   = var.namespace
      annotations = { "service.beta.kubernetes.io/aws-load-balancer-scheme" = "internal" }
    }
    spec = {
      type              = "LoadBalancer"
      loadBalancerClass = "service.k8s.aws/nlb"
      selector          = { app = "api" }
      ports             = [{ port = 443 }]
    }
  }
}

module "api" {
  source   = "../../modules/status"
  resource = kubernetes_manifest.api
  address  = "aws"
}

data "aws_lb" "api" {
  name = module.api.aws_lb_name
}

output "arn" { value = data.aws_lb.api.arn }
