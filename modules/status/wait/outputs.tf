# Its conditions fail a plan before anything is touched. They do not stop a destroy.
output "result" {
  description = "Each value as text: from the peek if the plan knows it, and otherwise from the read."
  # While the peek itself is put off, the read's result lends its type.
  value = [
    data.external.read.result,
    tomap({ for key, value in jsondecode(data.external.peek.result.values) : key => value != null ? value : lookup(data.external.read.result, key, "null") }),
  ][local.known.peek ? 1 : 0]
  depends_on = [terraform_data.check]

  precondition {
    condition     = !local.unknown.clock || !lookup(local.known, data.external.peek.result.stop, false)
    error_message = trimspace("${data.external.peek.result.reason}\n  ${data.external.peek.result.way_out}")
  }

  precondition {
    condition     = local.known.peek || !local.known.passed || !local.known.query || nonsensitive(sensitive(lookup(var.query, "allow_unknown", ""))) == "true"
    error_message = "A depends_on of this module, or of one around it, keeps the plan from looking at the object. Every value would be unknown, and Terraform destroys whatever an unknown value replaces. Give that dependency to the wait's after instead, or set allow_unknown to go on as it is."
  }
}
