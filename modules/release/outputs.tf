# Whatever uses one of these comes after the release is ready.

output "name" {
  description = "The release's name."
  value       = local.name
  depends_on  = [helm_release.this, module.ready]
}

output "namespace" {
  description = "Its namespace."
  value       = local.namespace
  depends_on  = [helm_release.this, module.ready]
}

output "revision" {
  description = "The number of its revision."
  value       = helm_release.this.metadata.revision
  depends_on  = [helm_release.this, module.ready]
}

output "values" {
  description = "The values variable, for the status module's release."
  value       = var.values
  depends_on  = [helm_release.this, module.ready]
}

output "set" {
  description = "The set variable, likewise."
  value       = var.set
  depends_on  = [helm_release.this, module.ready]
}
