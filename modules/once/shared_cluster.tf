# Generated from modules/status/cluster.tf by UPDATE_GOLDEN=1 go test ./dev/promises. DO NOT EDIT.

# The cluster variable as query keys. It has no type, because Terraform would drop a misspelled attribute in silence.

locals {
  credential_keys = [
    "host", "token", "cluster_ca_certificate", "client_certificate", "client_key", "insecure", "tls_server_name", "proxy_url",
    "username", "password", "config_path", "config_paths", "config_raw", "config_context", "config_context_cluster", "config_context_auth_info", "exec",
  ]
  cluster = { for name, value in merge({}, nonsensitive(sensitive(var.cluster))) : name => nonsensitive(sensitive(value)) }
  exec    = merge({}, lookup(local.cluster, "exec", null))

  list_separator = local.on_windows ? ";" : ":"
  # Each credential is marked alone, so that a plan still shows the rest of the query.
  credentials = {
    for key in setintersection(local.credential_keys, keys(local.cluster)) : key => sensitive(
      key == "config_paths" ? join(local.list_separator, local.cluster[key]) :
      key == "exec" ? jsonencode({
        api_version = tostring(local.exec.api_version)
        command     = tostring(local.exec.command)
        args        = [for arg in coalesce(lookup(local.exec, "args", null), []) : tostring(arg)]
        env         = { for name, value in merge({}, lookup(local.exec, "env", null)) : name => tostring(value) }
      }) :
      tostring(local.cluster[key])
    ) if local.cluster[key] != null
  }

  # The program refuses those that look like a slip for a real one.
  other_attributes = setunion(
    setsubtract(keys(local.cluster), local.credential_keys),
    formatlist("exec.%s", setsubtract(keys(local.exec), ["api_version", "command", "args", "env"])),
  )
  other_cluster_attributes = { for names in compact([join(",", local.other_attributes)]) : "other_cluster_attributes" => names }
}
