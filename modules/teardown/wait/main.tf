# Terraform destroys this after all that depends on it, and before all that it depends on. Its provisioner may use only
# what is in the state.

locals {
  cluster = { for name, value in var.cluster : name => value if name != "token" && value != null }
  secrets = ["client_certificate", "client_key", "config_raw", "exec", "password", "proxy_url"]
  login = merge(
    { for name, value in local.cluster : name => value if contains(local.secrets, name) },
    { for name, value in local.cluster : name => replace(value, "/(token[\"']?: *)[\"']?[^\\s\"',}]+[\"']?/", "$1\"\"") if name == "config_raw" },
  )
}

resource "terraform_data" "identity" {
  triggers_replace = nonsensitive(sensitive(var.identity))
}

resource "terraform_data" "destroy" {
  # Plans print this however it is marked, so it has no secret.
  input = {
    program = var.program
    query   = nonsensitive(sensitive(jsonencode(var.query)))
    cluster = nonsensitive(sensitive(jsonencode({ for name, value in local.cluster : name => value if !contains(local.secrets, name) })))
  }
  # Plans hide this. A replacement would wait as a destroy does, so the login stays the first one.
  triggers_replace = sensitive(jsonencode(local.login))
  depends_on       = [var.after]

  provisioner "local-exec" {
    when        = destroy
    interpreter = [self.input.program]
    command     = "gate"
    environment = {
      KUBESTATUS_STEP = "destroy"
      KUBESTATUS_QUERY = nonsensitive(sensitive(jsonencode(merge(jsondecode(self.input.query), {
        cluster                                  = jsonencode(merge(jsondecode(self.input.cluster), jsondecode(self.triggers_replace)))
        "protocol 4, or else upgrade kubestatus" = ""
      }))))
    }
  }

  lifecycle {
    ignore_changes       = [triggers_replace]
    replace_triggered_by = [terraform_data.identity]
  }
}
