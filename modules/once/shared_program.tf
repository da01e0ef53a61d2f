# Generated from modules/status/program.tf by UPDATE_GOLDEN=1 go test ./dev/promises. DO NOT EDIT.

locals {
  on_windows = !startswith(abspath(path.root), "/")

  # Only the modules' archive has a bin folder. The path stays relative, so that a saved plan applies in another folder.
  launcher = "${local.status_folder}/bin/kubestatus"
  bundled  = local.on_windows ? "${local.launcher}_windows_amd64.exe" : local.launcher
  program  = coalesce(var.program, fileexists(local.launcher) ? local.bundled : "kubestatus")
}
