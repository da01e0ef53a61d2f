# Generated from modules/sources by UPDATE_GOLDEN=1 go test ./dev/promises. DO NOT EDIT.

# The guards follow constructs/firewall, and one table of tests holds the two together.

locals {
  family      = coalesce(lower(trimspace(var.family)), "ipv4")
  admits_ipv4 = local.family != "ipv6"
  admits_ipv6 = local.family != "ipv4"

  texts = [for text in coalesce(var.from, []) : text == null ? "" : trimspace(text)]
  cidrs = [for text in local.texts : strcontains(text, "/") ? text : "${text}/${strcontains(text, ":") ? 128 : 32}"]
  refused = [for index, cidr in local.cidrs : local.texts[index] if !try(
    # It has no host bits,
    cidrhost(cidr, 0) == cidrhost("${split("/", cidr)[0]}/${strcontains(cidr, ":") ? 128 : 32}", 0) &&
    # is not IPv4 written as IPv6, which could hide 0.0.0.0,
    strcontains(cidrhost(cidr, 0), ":") == strcontains(cidr, ":") &&
    # and does not admit everyone.
    !contains(["0.0.0.0", "::"], cidrhost(cidr, 0)),
    false
  )]

  spelled = distinct([for cidr in local.cidrs : try(cidrsubnet(cidr, 0, 0), cidr)])
  ipv4    = [for cidr in local.spelled : cidr if !strcontains(cidr, ":")]
  ipv6    = [for cidr in local.spelled : cidr if strcontains(cidr, ":")]
}

# Every output comes from this block, so nothing that uses one changes when a guard fails.
resource "terraform_data" "guard" {
  input = { ipv4 = local.ipv4, ipv6 = local.ipv6 }

  lifecycle {
    precondition {
      condition     = length(local.refused) == 0
      error_message = "In from, a source is not an IP or a CIDR without host bits, or it starts at 0.0.0.0 or ::, which would admit far more than was meant: ${jsonencode(local.refused)}."
    }

    precondition {
      condition     = !local.admits_ipv4 || length(local.ipv4) > 0
      error_message = "The list in from has no IPv4 address, and a rule with no source may admit everyone. Set the status module's address to wait for one."
    }

    precondition {
      condition     = !local.admits_ipv6 || length(local.ipv6) > 0
      error_message = "The list in from has no IPv6 address, and a rule with no source may admit everyone. Set the status module's address to wait for one."
    }

    precondition {
      condition     = local.admits_ipv6 || length(local.ipv6) == 0
      error_message = "In from, a source is not IPv4 and would be dropped: ${jsonencode(local.ipv6)}. Set family, or give from the status module's ipv4s."
    }

    precondition {
      condition     = local.admits_ipv4 || length(local.ipv4) == 0
      error_message = "In from, a source is not IPv6 and would be dropped: ${jsonencode(local.ipv4)}. Set family, or give from the status module's ipv6s."
    }
  }
}
