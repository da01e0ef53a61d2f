terraform {
  required_version = ">= 1.10"
}

variable "namespace" {
  type    = string
  default = "default"
}
variable "schema_version" {
  type    = number
  default = 1
}

module "migrated" {
  source    = "../../modules/once"
  kind      = "Job"
  namespace = var.namespace
  name      = "migrate"
  ready     = true
  triggers  = var.schema_version
}
