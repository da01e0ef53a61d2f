locals {
  # Every wait in a state has hashed what is asked, so its spelling must stay as it is.
  result_keys = [
    "address", "ip", "ips", "ipv4", "ipv4s", "ipv6", "ipv6s", "cidrs", "hostname", "hostnames",
    "aws_lb_name", "aws_lb_type", "aws_region", "status", "name", "namespace", "uid",
  ]
  several = coalesce(var.all, false) || var.min_count != null
  field_keys = {
    for name in concat(keys(var.fields), keys(var.secrets)) :
    name => contains(concat(local.result_keys, local.several ? ["names", "objects"] : []), trimspace(name)) ? "fields.${trimspace(name)}" : trimspace(name)
  }

  awaited = merge(
    local.identity,
    {
      selector         = var.selector
      field_selector   = var.field_selector
      all              = var.all
      min_count        = var.min_count
      min_addresses    = var.min_addresses
      address_path     = var.address_path
      scope            = var.scope
      condition        = var.condition
      fail_condition   = var.fail_condition
      ready            = var.ready
      check_generation = var.check_generation
      resolve          = var.resolve
      resolver         = var.resolver
      address          = var.probe == null || var.probe == "" ? var.address : coalesce(var.address, "any")
    },
    { for name, path in var.fields : "field.${local.field_keys[name]}" => path },
    { for name, path in var.secrets : "secret.${local.field_keys[name]}" => path },
    { for name, expression in var.match : "match.${local.field_keys[name]}" => expression },
    { for name, expression in var.fail : "fail.${local.field_keys[name]}" => expression },
    { settle = var.settle, probe = var.probe, probe_host = var.probe_host },
  )

  asked = { for key, value in local.awaited : key => value if value != null }
}
