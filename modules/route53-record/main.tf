module "record" {
  source  = "./record"
  zone    = var.zone
  name    = var.name
  type    = var.type
  targets = var.targets == null ? tolist([var.target]) : var.targets
  traits  = { aliases = true }
}

locals {
  record = module.record.checked

  routings        = flatten([var.weighted[*], var.failover[*]])
  health_check_id = one(compact([for routing in local.routings : trimspace(routing.health_check_id)]))
}

# An unknown type would destroy the record before the wait. So the record keeps its first type until one is set.
resource "terraform_data" "type" {
  triggers_replace = module.record.type_trigger
  input            = local.record.type

  lifecycle { ignore_changes = [input] }
}

# This makes no API call. It runs for any record, and then asks for a region that it knows, as the provider's may not be.
data "aws_lb_hosted_zone_id" "balancer" {
  region             = coalesce(trimprefix(trimsuffix(local.record.balancer, ".elb"), "elb."), "us-east-1")
  load_balancer_type = startswith(local.record.balancer, "elb.") ? "network" : "application"
}

resource "aws_route53_record" "this" {
  zone_id = trimspace(var.zone_id)
  name    = local.record.name
  type    = local.record.type
  ttl     = local.record.is_alias ? null : var.ttl
  records = local.record.is_alias ? null : [for value in local.record.values : local.record.type == "CNAME" ? "${value}." : value]

  set_identifier  = one([for routing in local.routings : trimspace(routing.id)])
  health_check_id = local.health_check_id

  dynamic "weighted_routing_policy" {
    for_each = var.weighted[*]
    content { weight = weighted_routing_policy.value.weight }
  }

  dynamic "failover_routing_policy" {
    for_each = var.failover[*]
    content { type = failover_routing_policy.value.primary ? "PRIMARY" : "SECONDARY" }
  }

  dynamic "alias" {
    for_each = local.record.is_alias ? local.record.values : []
    content {
      name                   = coalesce(alias.value, "none") # It is empty only in a destroy, which passes the guards by.
      zone_id                = data.aws_lb_hosted_zone_id.balancer.id
      evaluate_target_health = var.evaluate_target_health || var.failover != null
    }
  }

  lifecycle {
    ignore_changes       = [type]
    replace_triggered_by = [terraform_data.type.input]

    precondition {
      condition     = terraform_data.type.input == local.record.type
      error_message = "${local.record.name}: the target now needs a record of type ${local.record.type} instead of ${terraform_data.type.input}; set type to make the change."
    }

    precondition {
      condition     = !anytrue(var.failover[*].primary) || local.record.is_alias || local.health_check_id != null
      error_message = "${local.record.name}: a primary record that is not an alias needs a health_check_id in failover."
    }

    # The id is unknown in a plan that replaces the record.
    postcondition {
      condition     = module.record.may_be_replaced || (true ? 1 : { "" = "" }[substr(self.id, 0, 0)]) == "1"
      error_message = "${var.name}: its type has changed, and the old record would be deleted before the new value is known. Apply the edit of the target first, with the old type."
    }

    # Only a record that was imported or moved here can fail this.
    postcondition {
      condition     = self.type == local.record.type
      error_message = "${local.record.name}: the record has type ${self.type}, and the target needs ${local.record.type}; apply with -replace to make the change."
    }
  }
}
