# The resource variable is a kubernetes_manifest, or a typed resource such as kubernetes_service_v1.

locals {
  # Each of these is a list of one, or of none.
  manifests = [for resource in var.resource[*] : resource.manifest if contains(keys(resource), "manifest")]
  typed     = [for resource in var.resource[*] : resource if !contains(keys(resource), "manifest")]

  identity = {
    kind        = try(var.resource.manifest.kind, var.kind)
    api_version = try(var.resource.manifest.apiVersion, var.api_version)
    namespace   = try(var.resource.manifest.metadata.namespace, var.resource.metadata[0].namespace, var.namespace)
    name        = try(var.resource.manifest.metadata.name, var.resource.metadata[0].name, var.name)
  }

  # Unknown when the object is being replaced. A manifest's is otherwise null.
  uid = try(var.resource.object.metadata.uid, var.resource.metadata[0].uid, null)
}
