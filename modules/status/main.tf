# Terraform reads data sources on every plan and destroy, so one that waited would block both whenever the value is
# missing. These five blocks wait only during an apply. docs/architecture.md follows them through each situation.

# The peek looks once at each plan. Its state is "ready", "missing", "failed" for good, or "unreadable".
data "external" "peek" {
  program = [local.program, "peek", sensitive("protocol 3, or else upgrade kubestatus")]
  query   = merge(local.query, local.other_cluster_attributes)
}

locals {
  # modules/once has copies of the other files, and its own values for these two.
  status_folder   = path.module
  names_a_release = false

  peek = data.external.peek.result

  # Both of these are "" in the end, which leaves the next plan empty.
  unknown_at_plan = substr(timestamp(), 0, 0)
  # The peek has to wait for the apply if its cluster is being made.
  unknown_if_peek_waits = substr(local.peek.run, 0, 0)

  # A block that holds this peek's random id is being made in this run.
  is_first_apply = terraform_data.first.input == local.peek.run
  gate_is_new    = one(var.provisioner ? terraform_data.gate[*].input : terraform_data.gate_without_provisioner[*].input) == local.peek.run
}

# This marks the first apply against a cluster, which is the only one that may go on without being able to read it.
resource "terraform_data" "first" {
  triggers_replace = local.unknown_if_peek_waits
  input            = local.peek.run

  lifecycle { ignore_changes = [input] }
}

# This is replaced by each edit that needs a new wait. It keeps the object as that plan saw it, so that the gate can
# tell the old address from the new one, in a second try too.
resource "terraform_data" "inputs" {
  triggers_replace = [local.unknown_if_peek_waits, local.edit_hash]
  input = {
    baseline = local.peek.baseline
    is_edit  = !local.is_first_apply
    # After an edit this differs from the gate's copy until the gate has been replaced, however many applies that takes.
    manifest_hash = local.is_first_apply ? local.manifest_hash : local.peek.run
  }

  lifecycle { ignore_changes = [input] }
}

locals {
  # A state from before "first" existed also looks like a first apply. Its gate stays, and so fails its postcondition.
  gate_must_wait = local.peek.state == "missing" || (local.peek.state == "unreadable" && !local.is_first_apply)
  gate_triggers = [
    local.gate_must_wait ? local.unknown_at_plan : "",
    terraform_data.inputs.input.manifest_hash,
    local.uid,
  ]

  # Comparing a whole resource with null would make Terraform warn of each deprecated attribute that it has.
  comes_after_nothing = length(var.after[*]) + length(var.resource[*]) == 0
  # The gate's postcondition fails the plan in these states, before anything is touched. It does not fail a destroy.
  is_hopeless = local.peek.state == "unreadable" || (local.peek.state == "failed" && local.comes_after_nothing)

  # What only an apply is asked for.
  checks = { for key, value in merge(local.slow, { move_timeout = var.move_timeout }) : key => value if nonsensitive(sensitive(value)) != null }

  has_triggers = nonsensitive(sensitive(var.triggers)) != null
  # While the value is missing, the gate goes by this plan alone, since the last edit may be long past.
  is_ready = local.peek.state == "ready"
  is_edit  = local.is_ready ? lookup(terraform_data.inputs.input, "is_edit", false) : terraform_data.inputs.input.manifest_hash == local.peek.run
  gate_notes = {
    baseline         = local.is_ready && terraform_data.inputs.input.baseline != "" ? terraform_data.inputs.input.baseline : local.peek.baseline
    any_edit_moves   = tostring(local.has_triggers)
    triggers_changed = tostring(local.has_triggers && local.is_edit)
  }
}

# The gate waits during the apply, with live progress. If it fails, it alone is tainted.
resource "terraform_data" "gate" {
  count            = var.provisioner ? 1 : 0
  triggers_replace = local.gate_triggers
  input            = local.peek.run
  depends_on       = [var.after]

  provisioner "local-exec" {
    interpreter = [local.program]
    command     = "gate"
    # A sensitive value here would hide the progress, and Terraform never prints the environment.
    environment = { KUBESTATUS_QUERY = nonsensitive(sensitive(jsonencode(merge(local.query, local.checks, local.gate_notes)))) }
  }

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [terraform_data.inputs.id]

    postcondition {
      condition     = !local.is_hopeless || (local.is_first_apply && self.input == local.peek.run)
      error_message = local.peek.reason
    }
  }
}

# Where provisioners are forbidden, the gate only defers the read to the apply, and the read does the waiting.
resource "terraform_data" "gate_without_provisioner" {
  count            = var.provisioner ? 0 : 1
  triggers_replace = local.gate_triggers
  input            = local.peek.run
  depends_on       = [var.after]

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [terraform_data.inputs.id]

    postcondition {
      condition     = !local.is_hopeless || (local.is_first_apply && self.input == local.peek.run)
      error_message = local.peek.reason
    }
  }
}

locals {
  # A provisioner has held and settled already. The probe is repeated, since the address may have changed since.
  has_waited  = local.gate_is_new && var.provisioner
  read_checks = { for key, value in local.checks : key => value if !local.has_waited || startswith(key, "probe") }
  read_notes  = local.has_waited ? {} : local.gate_is_new ? local.gate_notes : { check = local.peek.check }
  # Under -refresh-only or import, a missing value gets no new gate. The read is then given only the reason, and fails.
  read_has_work = local.gate_is_new || local.peek.check != ""
}

# The read runs in the apply if anything that it depends on is to change. After a new gate, it fetches the values.
# Otherwise it is the check: it waits as the gate would, and fails unless it finds the values that the peek has passed on.
# With nothing to change it runs in the plan, where it makes no request and returns nothing.
data "external" "read" {
  program = [local.program, "read"]
  query = merge(
    { for key, value in merge(local.query, local.read_checks) : key => value if local.read_has_work },
    { for key in ["notes"] : key => sensitive(jsonencode(local.read_notes)) if length(local.read_notes) > 0 },
    { for reason in compact([local.peek.reason]) : "waits_because" => reason },
  )
  depends_on = [terraform_data.first, terraform_data.gate, terraform_data.gate_without_provisioner, var.after, var.resource]

  lifecycle {
    # This fails the plan of an apply that has no change which could mend the verdict.
    postcondition {
      condition     = local.peek.state != "failed" || length(self.result) > 0
      error_message = local.peek.reason
    }
  }
}

locals {
  values_are_known = local.is_ready && !local.gate_is_new
  # A destroy goes on past that postcondition, so the outputs must not look into the empty result.
  read_result = { "" = data.external.read.result }[local.peek.state == "failed" ? local.unknown_at_plan : ""]
  result      = local.values_are_known ? tomap(jsondecode(local.peek.values)) : local.read_result
}
