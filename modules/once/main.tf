# One resource waits while it is created, and a second notes that it has. No plan looks at the cluster.

module "connection" {
  source  = "./connection"
  cluster = var.cluster
  program = var.program
}

locals {
  names_a_release = nonsensitive(sensitive(var.release != null))

  own_keys = merge(
    { for absent in var.absent[*] : "absent" => absent },
    { for release in var.release[*] : "release" => release.name },
    { for release in var.release[*] : "namespace" => release.namespace },
    { for entries in compact([join(",", var.except)]) : "except" => entries },
  )

  # Unknown in a plan that installs, upgrades or replaces the release. A replacement starts again at revision 1.
  revisions = [for metadata in flatten(var.release[*].metadata) : [metadata.revision, metadata.first_deployed]]

  # The provider turns a typed resource's null, "", [], {}, false and 0 into each other, so none of them is hashed.
  typed_specs = [for resource in local.typed : replace(jsonencode(lookup(resource, "spec", [])), "/\"\\w+\":(null|\"\"|\\[\\]|\\{\\}|false|0)|,/", "")]

  whole_query = merge(
    local.asked,
    local.own_keys,
    { timeout = var.timeout, move_timeout = var.move_timeout, cluster = module.connection.cluster, "protocol 4, or else upgrade kubestatus" = "" },
    # An atomic release is rolled back by the provider itself, to what its state still has.
    [for revision in local.revisions : { revision = revision[0], first_deployed = revision[1], refuse_rollback = lookup(var.release, "atomic", false) != true }]...
  )
  # A sensitive or ephemeral value here hides the progress, even a null one. An index keeps only the marks of the side
  # that it picks, where a conditional would keep those of both.
  environment = {
    "true"  = { KUBESTATUS_QUERY = nonsensitive(sensitive(jsonencode(local.whole_query))) }
    "false" = { KUBESTATUS_QUERY = jsonencode(merge(local.whole_query, { token = var.token })) }
  }[var.token == null]
}

resource "terraform_data" "wait" {
  triggers_replace = sha256(jsonencode([local.asked, local.own_keys, var.triggers, local.revisions, local.manifests, local.typed_specs, local.uid]))
  input            = plantimestamp()
  depends_on       = [var.after]

  provisioner "local-exec" {
    interpreter = [module.connection.program]
    command     = "gate"
    environment = local.environment
  }

  lifecycle { ignore_changes = [input] }
}

# Terraform may save the wait as done while it is still running. So if this is due and the wait is from an earlier plan,
# that apply was killed, and this waits in its place.
resource "terraform_data" "check" {
  # An earlier release's wait has no input, and gets no note. Nor is there a wait yet during an import, which
  # ../status/wait/main.tf explains how to tell.
  count            = [terraform_data.wait.input == null ? 0 : 1, 1][(true ? 1 : { "" = "" }[substr(jsonencode(terraform_data.wait.input), 0, 0)]) == "1" ? 0 : 1]
  triggers_replace = terraform_data.wait.id

  provisioner "local-exec" {
    interpreter = [module.connection.program]
    command     = "gate"
    environment = merge(local.environment, { KUBESTATUS_STEP = terraform_data.wait.input == plantimestamp() ? "paid" : "owed" })
  }
}
