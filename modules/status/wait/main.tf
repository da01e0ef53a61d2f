# The blocks of one wait, for the status module and for the constructs. They tell the program facts, and pass on its
# answer. docs/architecture.md follows them through a plan and an apply.

# 1. What is this plan about to change?

# Terraform puts this off until the apply if anything that the wait comes after has a change.
data "external" "pending" {
  program    = [var.program, "peek"]
  query      = sensitive({ "protocol 4, or else upgrade kubestatus" = "" })
  depends_on = [var.after, var.resource]
}

locals {
  # The parts of the object that can move its address. Splats and lookup() stand in place of try(), which would make all
  # of a manifest unknown when any part of it is. A typed resource turns null, "", [] and {} into each other.
  wanted = [for object in concat(
    [for resource in var.resource[*] : resource.manifest if contains(keys(resource), "manifest")],
    [for resource in var.resource[*] : { metadata = resource.metadata[0], spec = one(lookup(resource, "spec", [])) } if !contains(keys(resource), "manifest")],
    ) : merge({ is_typed = !contains(keys(object), "kind") }, [for moves in [jsondecode(file("${path.module}/moves.json"))] : {
      for part, each in {
        spec = { members = lookup(object, "spec", null), names = moves[contains(keys(object), "kind") ? "spec" : "typed_spec"] }
        # A typed resource reads back what a controller has written.
        annotations = {
          members = lookup(object.metadata, "annotations", null)
          names   = concat(moves.annotations, [for name in moves.controllers_annotations : name if contains(keys(object), "kind")])
        }
      } : part => { for name, value in merge({}, each.members) : name => value if contains(each.names, name) ? !contains(["null", "\"\"", "[]", "{}"], jsonencode(value)) : false }
    }][0])
  ]

  # Any other part of a manifest may decide a field, and its labels and annotations only one that names them.
  paths = [for key, path in nonsensitive(sensitive(var.query)) : path if length(regexall("^(field[.]|(binary_)?secret[.]|address_path$)", key)) > 0]
}

# This is updated when something that decides the values has changed. It is new when there is nothing to compare with.
resource "terraform_data" "inputs" {
  triggers_replace = nonsensitive(sensitive(jsonencode([
    var.triggers == null, length(var.guess), [for _ in local.wanted : distinct([for path in local.paths : length(regexall("labels|annotations", path)) > 0])],
    [for _ in concat(local.wanted, var.guess, var.triggers[*]) : filesha1("${path.module}/moves.json")],
  ])))
  input = nonsensitive(sensitive(sha1(jsonencode([var.triggers, var.guess, local.wanted, [
    for resource in var.resource[*] : [
      for name, part in resource.manifest : part
      if length(local.paths) > 0 && (name != "metadata" || length(regexall("labels|annotations", join(" ", local.paths))) > 0)
    ] if contains(keys(resource), "manifest")
  ]]))))
  depends_on = [data.external.pending]
}

locals {
  # A conditional turns its 1 into "1" only once the type of its other side is known, and an unknown key hides that type.
  # Everything is known in an apply, so only the peek, which runs in the plan, can keep these facts.
  unknown = { for name, text in {
    constant    = ""
    clock       = timestamp()
    pending     = data.external.pending.id
    inputs_id   = terraform_data.inputs.id
    inputs      = terraform_data.inputs.output
    uid         = jsonencode(try(var.resource.object.metadata.uid, var.resource.metadata[0].uid, null))
    annotations = jsonencode(try(var.resource.object.metadata.annotations, null))
    wanted      = jsonencode(local.wanted)
    triggers    = jsonencode(var.triggers)
    guess       = jsonencode(var.guess)
  } : name => (true ? 1 : { "" = "" }[substr(nonsensitive(sensitive(text)), 0, 0)]) != "1" }
}

# 2. The program looks once, and decides.

data "external" "peek" {
  program = [var.program, "peek"]
  query = sensitive(merge(var.query, {
    "protocol 4, or else upgrade kubestatus" = ""
    facts = jsonencode({
      unknown      = { for name, is_unknown in local.unknown : name => true if is_unknown }
      has_triggers = [var.triggers != null, true][local.unknown.triggers ? 1 : 0]
      has_guess    = length(var.guess) > 0
      wanted       = [local.wanted, []][local.unknown.wanted ? 1 : 0]
    })
  }))
}

# 3. The apply waits, or checks. A trigger that is unknown in the plan replaces its block, and is "" in the end.

# This keeps the object as it was before an edit that can move its address, so that a second try holds as the first did.
resource "terraform_data" "move" {
  count            = [min(length(local.wanted) + length(var.guess) + (var.triggers == null ? 0 : 1), 1), 1][local.unknown.wanted || local.unknown.triggers ? 1 : 0]
  triggers_replace = data.external.peek.result.restarts ? substr(timestamp(), 0, 0) : ""
  input            = "{\"before\":${data.external.peek.result.before},\"at\":\"${timestamp()}\"}"

  lifecycle { ignore_changes = [input] }
}

locals {
  # A sensitive value would hide a provisioner's progress, and Terraform never prints its environment.
  job = nonsensitive(sensitive(jsonencode(merge(var.query, {
    "protocol 4, or else upgrade kubestatus" = ""
    notes                                    = data.external.peek.result.notes
    move                                     = one(terraform_data.move[*].input)
  }))))
}

# The gate waits, with live progress. If it fails, it alone is tainted.
resource "terraform_data" "gate" {
  count            = var.provisioner ? 1 : 0
  triggers_replace = "${data.external.peek.result.question}${data.external.peek.result.waits ? substr(timestamp(), 0, 0) : ""}"

  provisioner "local-exec" {
    interpreter = [var.program]
    command     = "gate"
    environment = { KUBESTATUS_QUERY = local.job }
  }
}

# Where provisioners are forbidden, the gate only puts the read off until the apply, and the read does the waiting.
resource "terraform_data" "gate_without_provisioner" {
  count            = var.provisioner ? 0 : 1
  triggers_replace = "${data.external.peek.result.question}${data.external.peek.result.waits ? substr(timestamp(), 0, 0) : ""}"
}

# The read is put off by a gate, or by a pending change. It then checks the values that were known, and fetches the rest.
data "external" "read" {
  program = [var.program, "read"]
  query = {
    job           = sensitive(local.job)
    step          = local.unknown.clock ? "in_plan" : !data.external.peek.result.waits ? "read" : var.provisioner ? "fetch" : "gate"
    waits_because = data.external.peek.result.reason == "" ? null : data.external.peek.result.reason
  }
  depends_on = [terraform_data.gate, terraform_data.gate_without_provisioner, terraform_data.inputs, var.after, var.resource]
}

# 4. What is remembered.

# Terraform destroys this before a change, and makes it again only after the read has passed. So if it is due though the
# read ran in the plan, an earlier apply failed, was killed or left the wait out, and this block makes the check itself.
resource "terraform_data" "check" {
  count = var.provisioner ? 1 : 0
  triggers_replace = nonsensitive(sensitive(sha1(jsonencode([
    data.external.read.id,
    lookup(data.external.read.result, "seen", data.external.peek.result.seen),
    [for each in concat(var.after, var.resource[*]) : [try(each.metadata.revision, each.revision, each.manifest, each.input, null), try(each.id, null)]],
  ]))))

  provisioner "local-exec" {
    interpreter = [var.program]
    command     = "gate"
    environment = { KUBESTATUS_QUERY = local.job, KUBESTATUS_STEP = contains(keys(data.external.read.result), "seen") ? "paid" : "owed" }
  }
}

# This exists once a wait has passed, and is up to date once one has passed for this question and since the last move.
resource "terraform_data" "passed" {
  input      = "${data.external.peek.result.question} ${join("", terraform_data.move[*].id)}"
  depends_on = [data.external.read]

  # An upgrade moves the gate of an earlier release here, with its triggers.
  lifecycle { ignore_changes = [triggers_replace] }
}

locals {
  # As above, for what comes after the peek.
  known = { for name, text in {
    always   = ""
    passed   = terraform_data.passed.id
    answered = terraform_data.passed.output
    peek     = data.external.peek.id
    query    = jsonencode(var.query)
  } : name => (true ? 1 : { "" = "" }[substr(nonsensitive(sensitive(text)), 0, 0)]) == "1" }
}
