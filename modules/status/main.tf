# Terraform's time grows with each variable and local of each module, so this one only names the query's keys, and leaves
# their checks to the program.

module "wait" {
  source      = "./wait"
  after       = concat([for each in var.after[*] : each], [for each in var.release[*] : each])
  resource    = var.resource
  triggers    = var.triggers
  provisioner = var.provisioner

  # HCL cannot walk a tree, so this finds each moving annotation in the text of the values' JSON, and in set.
  guess = [for release in var.release[*] : regexall(
    "[\".](${replace(join("|", flatten([for name, list in jsondecode(file("${path.module}/wait/moves.json")) : list if endswith(name, "annotations")])), ".", "[.]")})\":(\"[^\"]*\"|[^,}]*)",
    jsonencode([
      [for text in coalesce(lookup(release, "values", null), []) : try(yamldecode(text), null)],
      [for each in coalesce(lookup(release, "set", null), []) : { (replace(each.name, "\\", "")) = each.value }],
    ]),
  )]

  # Only the modules' archive has a bin folder. The path stays relative, so that a saved plan applies in another folder.
  program = coalesce(var.program, !fileexists("${path.module}/bin/kubestatus") ? "kubestatus" :
  "${path.module}/bin/kubestatus${startswith(abspath(path.root), "/") ? "" : "_windows_amd64.exe"}")

  query = { for key, value in merge(
    {
      kind             = try(var.resource.manifest.kind, var.kind)
      api_version      = try(var.resource.manifest.apiVersion, var.api_version)
      namespace        = try(var.resource.manifest.metadata.namespace, var.resource.metadata[0].namespace, coalesce(var.namespace, var.release.namespace), var.namespace)
      name             = try(var.resource.manifest.metadata.name, var.resource.metadata[0].name, var.name)
      selector         = var.selector
      field_selector   = var.field_selector
      all              = var.all
      min_count        = var.min_count
      min_addresses    = var.min_addresses
      address          = var.address
      address_path     = var.address_path
      scope            = var.scope
      condition        = var.condition
      fail_condition   = var.fail_condition
      ready            = var.ready
      check_generation = var.check_generation
      settle           = var.settle
      resolve          = var.resolve
      resolver         = var.resolver
      probe            = var.probe
      probe_host       = var.probe_host
      timeout          = var.timeout
      move_timeout     = var.move_timeout
      allow_unknown    = var.allow_unknown

      # Of any other attribute, only the name is sent, so that the program can refuse a slip.
      cluster = jsonencode({ for name, value in merge({}, var.cluster) : name => [null, value][contains([
        "host", "token", "cluster_ca_certificate", "client_certificate", "client_key", "insecure", "tls_server_name", "proxy_url", "username", "password",
        "config_path", "config_paths", "config_raw", "config_context", "config_context_cluster", "config_context_auth_info", "exec",
      ], name) ? 1 : 0] })
    },
    { for name, path in var.fields : "field.${name}" => coalesce(path, " ") },
    { for name, path in var.secrets : "secret.${name}" => coalesce(path, " ") },
    { for name, path in var.binary_secrets : "binary_secret.${name}" => coalesce(path, " ") },
    { for name, expression in var.match : "match.${name}" => expression },
    { for name, expression in var.fail : "fail.${name}" => expression },
  ) : key => value if nonsensitive(sensitive(value)) != null }
}

# An earlier release's gate shows that its wait has passed.

moved {
  from = terraform_data.gate_without_provisioner[0]
  to   = terraform_data.gate[0]
}

moved {
  from = terraform_data.gate[0]
  to   = module.wait.terraform_data.passed
}
