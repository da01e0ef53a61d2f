override_module {
  target  = module.web
  outputs = { ipv4s = ["192.0.2.10"] }
}

run "the_rule_admits_the_load_balancer" {
  assert {
    condition     = terraform_data.rule.output == "192.0.2.10"
    error_message = "The rule has another address."
  }
}
