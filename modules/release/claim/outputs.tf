output "is_taken" {
  description = "Whether this is a plan that has found a release of that name, and the claim is new."
  value = !var.adopt && data.external.name.result.taken == "true" && (
    true ? 1 : { "" = "" }[substr(one(concat(terraform_data.claim[*].id, terraform_data.claim_without_provisioner[*].id)), 0, 0)]
  ) != "1"
}
