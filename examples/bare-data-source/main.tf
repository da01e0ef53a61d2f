variable "namespace" { type = string }

data "external" "web" {
  program = ["kubestatus"]
  query = {
    kind      = "Service"
    namespace = var.namespace
    name      = "web"
    address   = "ip"
  }
}

output "ip" { value = data.external.web.result.ip }
