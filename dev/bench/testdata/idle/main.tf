# Five blocks in a row, the least that a wait could have, with nothing to do.

data "external" "peek" {
  program = ["echo", "{}"]
}

resource "terraform_data" "first" {
  input = data.external.peek.id
}

resource "terraform_data" "inputs" {
  input = terraform_data.first.input
}

resource "terraform_data" "gate" {
  input = terraform_data.inputs.input

  provisioner "local-exec" {
    interpreter = ["true"]
    command     = "gate"
  }
}

data "external" "read" {
  program    = ["echo", "{}"]
  depends_on = [terraform_data.gate]
}

output "ip" { value = data.external.read.id }
