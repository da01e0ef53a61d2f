# This comes before a helm_release, for the release module and for the constructs. It keeps a release that somebody else
# has installed from being taken over. ../../status/wait/main.tf explains the test of whether a value is known.

locals {
  query = merge(var.query, { "protocol 4, or else upgrade kubestatus" = "" })
  # Another name or namespace is another release.
  identity = nonsensitive(sensitive("${var.query.namespace}/${var.query.release}"))
  in_plan  = (true ? 1 : { "" = "" }[substr(timestamp(), 0, 0)]) != "1"
}

# Its answer is "true" or "false" if the plan could look, and otherwise "".
data "external" "name" {
  program = [var.program, "peek"]
  query   = sensitive(merge(local.query, { step = local.in_plan ? "claim" : "late_claim" }))
}

# This is new the first time that the state has to do with the release. If the plan could not look, it does.
resource "terraform_data" "claim" {
  count            = var.provisioner ? 1 : 0
  triggers_replace = local.identity
  depends_on       = [var.after]

  provisioner "local-exec" {
    interpreter = [var.program]
    command     = "gate"
    environment = {
      KUBESTATUS_QUERY = nonsensitive(sensitive(jsonencode(local.query)))
      KUBESTATUS_STEP  = var.adopt ? "adopt" : data.external.name.result.taken == "" ? "claim" : "paid"
    }
  }
}

resource "terraform_data" "claim_without_provisioner" {
  count            = var.provisioner ? 0 : 1
  triggers_replace = local.identity
  depends_on       = [var.after]
}
