terraform {
  required_version = ">= 1.9"
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = ">= 2.30" }
  }
}

variable "publish" {
  type    = bool
  default = true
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
      annotations = { "networking.gke.io/load-balancer-type" = "Internal" }
    }
    spec = {
      type     = "LoadBalancer"
      selector = { app = "api" }
      ports    = [{ port = 443 }]
    }
  }
}

module "api" {
  source   = "../../modules/status"
  resource = kubernetes_manifest.api
  fields   = { rule = "metadata.annotations[\"service.kubernetes.io/tcp-forwarding-rule\"]" }
}

resource "kubernetes_manifest" "attachment" {
  count = var.publish ? 1 : 0
  manifest = {
    apiVersion = "networking.gke.io/v1"
    kind       = "ServiceAttachment"
    metadata   = { name = "api", namespace = var.namespace }
    spec = {
      connectionPreference = "ACCEPT_AUTOMATIC"
      natSubnets           = ["psc"]
      resourceRef          = { kind = "Service", name = module.api.name }
    }
  }
}

module "attachment" {
  count    = length(kubernetes_manifest.attachment)
  source   = "../../modules/status"
  resource = kubernetes_manifest.attachment[count.index]
  fields   = { url = "status.serviceAttachmentURL" }
  match    = { url = "^https://.+/serviceAttachments/.+" }
}

output "forwarding_rule" { value = module.api.fields["rule"] }
output "url" { value = one(module.attachment[*].fields["url"]) }
