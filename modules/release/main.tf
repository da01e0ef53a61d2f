locals {
  name      = lower(trimspace(var.name))
  namespace = coalesce(lower(trimspace(var.namespace)), "default")
  chart     = trimspace(var.chart)
  is_folder = var.repository == null && !strcontains(local.chart, "://") && try(fileexists("${local.chart}/Chart.yaml"), false)

  secret_paths = [for key in nonsensitive(keys(var.secret_values)) : split(".", key)]
  # The provider crashes on a secret whose parent is null in the values. An empty map replaces a null, and adds nothing to a map.
  secret_parents = distinct([
    for path in local.secret_paths : join("", concat([for name in slice(path, 0, length(path) - 1) : "{${jsonencode(name)}:"], ["{}"], [for _ in range(1, length(path)) : "}"]))
    if length(path) > 1
  ])
}

module "connection" {
  source  = "../once/connection"
  cluster = var.cluster
  program = var.program
}

module "claim" {
  source  = "./claim"
  program = module.connection.program
  query   = { release = local.name, namespace = local.namespace, timeout = var.timeout, cluster = module.connection.cluster }
  adopt   = var.adopt
  after   = var.after
}

# With wait = false, Helm does not wait at the uninstall either. A balancer may need whatever the values name, such as a subnet.
module "gone" {
  source   = "../teardown/wait"
  program  = module.connection.program
  cluster  = jsondecode(module.connection.cluster)
  query    = { release = local.name, namespace = local.namespace, absent = true, timeout = var.timeout }
  identity = "${local.namespace}/${local.name}"
  after    = [module.claim, var.after, var.values, var.set, var.secret_values]
}

resource "helm_release" "this" {
  name       = local.name
  namespace  = local.namespace
  repository = var.repository
  chart      = local.chart
  # With no version, the provider would keep the installed one.
  version = local.is_folder ? yamldecode(file("${local.chart}/Chart.yaml")).version : trimspace(var.chart_version)
  # The provider does not look at a folder's files.
  description = local.is_folder ? "Chart files ${substr(sha1(jsonencode({ for name in fileset(local.chart, "**") : name => filesha1("${local.chart}/${name}") })), 0, 12)}" : null

  # The condition makes the whole list sensitive if one text is. A failed upgrade keeps the old texts under the new marks.
  values = [for text in concat(var.values, local.secret_parents) : text if text != null]
  set    = var.set
  # Helm would read a comma as the start of the next value, and a brace as that of a list.
  set_sensitive = [
    for name, value in var.secret_values : { name = name, value = replace(replace(replace(value, "\\", "\\\\"), ",", "\\,"), "{", "\\{"), type = "string" } if value != null
  ]
  # With this, the provider keeps no copy of the values in metadata, which plans would print.
  set_wo_revision = 1
  # Otherwise Helm keeps the old values when the last one is removed.
  reset_values = true
  # Otherwise a first install that fails would keep its name from the next try.
  upgrade_install = true
  take_ownership  = var.adopt
  wait            = false
  # This changes nothing beside upgrade_install. As its changes are ignored, it is set only on a release that was not in
  # the state before the claim was.
  replace = true

  repository_username = var.repository_username
  repository_password = var.repository_password
  repository_ca_file  = var.repository_ca_file
  create_namespace    = var.create_namespace
  skip_crds           = var.skip_crds
  dependency_update   = var.dependency_update
  disable_webhooks    = var.disable_webhooks
  timeout             = var.hook_timeout
  max_history         = var.max_history

  depends_on = [module.gone]

  lifecycle {
    ignore_changes = [replace]

    postcondition {
      condition     = !module.claim.is_taken || self.replace != true
      error_message = "The release ${local.namespace}/${local.name} exists, and this state did not install it. To take it over, set adopt. Otherwise change the name."
    }
  }
}

module "ready" {
  source       = "../once"
  count        = var.ready ? 1 : 0
  release      = helm_release.this
  except       = var.except
  timeout      = var.timeout
  move_timeout = var.move_timeout
  cluster      = var.cluster
  program      = var.program
}
