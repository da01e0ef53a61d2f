locals {
  # The keys are listed, so that an output has its type even while the result is unknown.
  scalars   = { for key in setunion(local.result_keys, values(local.field_keys)) : key => tostring(local.result[key] == "" ? null : local.result[key]) }
  list_keys = ["ips", "ipv4s", "ipv6s", "cidrs", "hostnames"]
  lists     = { for key in local.list_keys : key => compact(jsondecode(local.result[key])) }
}

output "address" {
  description = "The first IP, else the first host name. It is null when there is none."
  value       = local.scalars.address
}

output "ip" {
  description = "The first IP: IPv4 before IPv6, public before private. It is null when there is none."
  value       = local.scalars.ip
}

output "ips" {
  description = "Every IP in scope. It may be empty unless the address variable asks for one."
  value       = local.lists.ips
}

output "ipv4" {
  description = "The first IPv4 address. It is null when there is none."
  value       = local.scalars.ipv4
}

output "ipv4s" {
  description = "Every IPv4 address in scope. It may be empty unless the address variable asks for one."
  value       = local.lists.ipv4s
}

output "ipv6" {
  description = "The first IPv6 address. It is null when there is none."
  value       = local.scalars.ipv6
}

output "ipv6s" {
  description = "Every IPv6 address in scope. It may be empty unless the address variable asks for one."
  value       = local.lists.ipv6s
}

output "cidrs" {
  description = "Every IP in scope, with /32 or /128. It may be empty unless the address variable asks for one."
  value       = local.lists.cidrs
}

output "hostname" {
  description = "The first host name, without a final dot. It is null when there is none."
  value       = local.scalars.hostname
}

output "hostnames" {
  description = "Every host name in scope. It may be empty unless the address variable asks for one."
  value       = local.lists.hostnames
}

output "aws_lb_name" {
  description = "The name of the AWS load balancer, as data \"aws_lb\" takes it. It is null when there is none."
  value       = local.scalars.aws_lb_name
}

output "aws_lb_type" {
  description = "The AWS load balancer's type: network or application. It is null when there is none."
  value       = local.scalars.aws_lb_type
}

output "aws_region" {
  description = "The AWS load balancer's region. It is null when there is none."
  value       = local.scalars.aws_region
}

output "name" {
  description = "The name of the object that was read."
  value       = local.scalars.name
}

output "namespace" {
  description = "Its namespace. It is null when there is none."
  value       = local.scalars.namespace
}

output "uid" {
  description = "Its uid."
  value       = local.scalars.uid
}

output "status" {
  description = "The object's whole status, as an object."
  value       = jsondecode(local.result.status)
}

output "fields" {
  description = "The value of each entry of the fields variable: a string as it is, anything else as JSON. With all, each is a JSON list in the order of names."
  value       = tomap({ for name in keys(var.fields) : name => local.scalars[local.field_keys[name]] })
}

output "secrets" {
  description = "The decoded value of each entry of the secrets variable, which Terraform's state holds too. With all, each is a JSON list in the order of names."
  value       = tomap({ for name in keys(var.secrets) : name => sensitive(textdecodebase64(local.result[local.field_keys[name]], "UTF-16LE")) })
}

output "names" {
  description = "With all or min_count, the sorted names of the objects; namespace/name under namespace = \"*\". Otherwise it is null."
  # Terraform types a null by the other branch. If that could fail, the type would vary, and plans would show a change.
  value = local.several ? compact(jsondecode(lookup(local.result, "names", "[]"))) : null
}

output "objects" {
  description = "With all or min_count, a map from each of those names to its own addresses, name, namespace, uid and fields. Otherwise it is null."
  value = local.several ? {
    for name, result in jsondecode(local.result.objects) : name => merge(
      { for key in setsubtract(local.result_keys, concat(local.list_keys, ["status"])) : key => result[key] == "" ? null : result[key] },
      { for key in local.list_keys : key => compact(jsondecode(result[key])) },
      { fields = tomap({ for field in keys(var.fields) : field => result[local.field_keys[field]] == "" ? null : result[local.field_keys[field]] }) },
    )
  } : null
}
