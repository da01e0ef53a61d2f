variable "namespace" {}
variable "chart" {}
variable "scheme" {}
variable "owner" {}
variable "image" {}
variable "neighbour" {}

locals {
  annotations = { "service.beta.kubernetes.io/aws-load-balancer-scheme" = var.scheme, owner = var.owner }
}

# This stands for any resource that is replaced when its input is unknown.
resource "terraform_data" "rule" {
  triggers_replace = local.ip
}
