# Terraform reads data sources on every plan and destroy, so one that waited would block both whenever the value is
# missing. The peek never waits. When it says "not ready" the gate is replaced, which defers the read to the apply.

data "external" "peek" {
  program = [var.program, "peek"]
  query   = local.query
}

locals {
  triggers = [
    # Unknown at plan, which replaces the gate, and "" afterwards, which leaves the next plan empty.
    data.external.peek.result.ready == "true" ? "" : substr(timestamp(), 0, 0),
    # A hash, because triggers are stored in the state and a manifest may hold secrets.
    sha256(jsonencode([local.manifest, { for key, value in merge(local.awaited, local.trials) : key => value if value != null }])),
    # Unknown when the object is being replaced, and null otherwise.
    try(var.resource.object.metadata.uid, null),
  ]
}

resource "terraform_data" "gate" {
  count            = var.provisioner ? 1 : 0
  triggers_replace = local.triggers

  provisioner "local-exec" {
    interpreter = [var.program]
    command     = "gate"
    # A sensitive value here would hide the progress, and Terraform never prints the environment.
    environment = { KUBESTATUS_QUERY = nonsensitive(sensitive(jsonencode(local.full_query))) }
  }
}

resource "terraform_data" "gate_without_provisioner" {
  count            = var.provisioner ? 0 : 1
  triggers_replace = local.triggers
}

data "external" "read" {
  program    = [var.program]
  query      = merge(local.query, { for key, value in local.trials : key => value if !var.provisioner })
  depends_on = [terraform_data.gate, terraform_data.gate_without_provisioner]
}
