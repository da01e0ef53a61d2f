# Generated from modules/sources by UPDATE_GOLDEN=1 go test ./dev/promises. DO NOT EDIT.

# These read the guard's input, because its output would be unknown in every plan that changes the list.

output "cidrs" {
  description = "Every source as a CIDR, IPv4 first. It is never empty."
  value       = tolist(concat(terraform_data.guard.input.ipv4, terraform_data.guard.input.ipv6))
}

output "ipv4_cidrs" {
  description = "The IPv4 sources. It is never empty, and is null if family is IPv6."
  value       = local.admits_ipv4 ? tolist(terraform_data.guard.input.ipv4) : null
}

output "ipv6_cidrs" {
  description = "The IPv6 sources. It is never empty, and is null if family is IPv4."
  value       = local.admits_ipv6 ? tolist(terraform_data.guard.input.ipv6) : null
}
