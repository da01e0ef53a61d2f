# What the once, release and teardown modules need to run the program. The status module has the same two expressions, since a
# module with an absolute path as its source can call none outside its folder.

output "program" {
  description = "What to run. Only the modules' archive has a bin folder. The path stays relative, so that a saved plan applies in another folder."
  value = coalesce(var.program, !fileexists("${path.module}/../../status/bin/kubestatus") ? "kubestatus" :
  "${path.module}/../../status/bin/kubestatus${startswith(abspath(path.root), "/") ? "" : "_windows_amd64.exe"}")
}

output "cluster" {
  description = "The query's key of that name. Of an attribute that is no credential it has only the name, so that the program can refuse a slip."
  value = jsonencode({ for name, value in merge({}, var.cluster) : name => [null, value][contains([
    "host", "token", "cluster_ca_certificate", "client_certificate", "client_key", "insecure", "tls_server_name", "proxy_url", "username", "password",
    "config_path", "config_paths", "config_raw", "config_context", "config_context_cluster", "config_context_auth_info", "exec",
  ], name) ? 1 : 0] })
}
