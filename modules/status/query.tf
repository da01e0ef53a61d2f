locals {
  manifest = try(var.resource.manifest, null)

  # A field that is named like a result key would replace it, and so change another output.
  result_keys = [
    "address", "ip", "ips", "ipv4", "ipv4s", "ipv6", "ipv6s", "cidrs", "hostname", "hostnames",
    "aws_lb_name", "aws_lb_type", "aws_region", "status", "name", "namespace", "uid",
  ]
  field_keys = {
    for name in keys(var.fields) : name => contains(local.result_keys, trimspace(name)) ? "fields.${trimspace(name)}" : trimspace(name)
  }

  awaited = merge(
    {
      kind             = try(local.manifest.kind, var.kind)
      api_version      = try(local.manifest.apiVersion, var.api_version)
      namespace        = try(local.manifest.metadata.namespace, var.namespace)
      name             = try(local.manifest.metadata.name, var.name)
      selector         = var.selector
      address_path     = var.address_path
      scope            = var.scope
      condition        = var.condition
      fail_condition   = var.fail_condition
      check_generation = var.check_generation
      resolve          = var.resolve
      resolver         = var.resolver
      # A probe implies an address, which the read must ask for too.
      address = var.probe == null || var.probe == "" ? var.address : coalesce(var.address, "any")
    },
    { for name, path in var.fields : "field.${local.field_keys[name]}" => path },
    { for name, expression in var.match : "match.${local.field_keys[name]}" => expression },
    { for name, expression in var.fail : "fail.${local.field_keys[name]}" => expression },
  )

  # These take time even when the object is ready, so plans leave them out.
  trials = {
    settle     = var.settle
    probe      = var.probe
    probe_host = var.probe_host
  }

  cluster        = nonsensitive(sensitive(var.cluster))
  list_separator = startswith(abspath(path.root), "/") ? ":" : ";"
  credentials = merge([
    for cluster in local.cluster[*] : merge(cluster, {
      config_paths = cluster.config_paths == null ? null : join(local.list_separator, cluster.config_paths)
      exec         = cluster.exec == null ? null : jsonencode(cluster.exec)
    })
  ]...)

  # Each credential is marked alone, so that a plan still shows the rest of the query.
  query      = merge(local.awaited, { timeout = var.timeout }, { for key, value in local.credentials : key => sensitive(value) })
  full_query = merge(local.query, local.trials)
}
