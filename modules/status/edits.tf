# Which edits need a new wait. Only hashes are stored, because a manifest may hold secrets. Splats and lookup() stand in
# place of try(), which would make all of a manifest unknown when any part of it is.

locals {
  moves = jsondecode(file("${path.module}/moves.json"))

  group_kind = one([for manifest in local.manifests : "${join("", regexall("^.*/", manifest.apiVersion))}${manifest.kind}"])
  wants_only_the_address = (
    contains(local.moves.kinds, coalesce(local.group_kind, "none")) &&
    length(setsubtract(keys(local.asked), local.moves.address_keys)) == 0
  )

  moving_parts = [for manifest in local.manifests : {
    spec        = { for name, value in merge({}, lookup(manifest, "spec", null)) : name => value if contains(local.moves.spec_fields, name) }
    annotations = { for name, value in merge({}, lookup(manifest.metadata, "annotations", null)) : name => value if contains(local.moves.annotations, name) }
  }]
  moving_hash = sha256(jsonencode([[for parts in local.moving_parts : [for members in parts : { for name, value in members : name => value if value != null }]], local.asked]))

  # The provider turns a typed resource's null, "", [] and {} into each other, so none of them is hashed.
  typed_annotations = setsubtract(local.moves.annotations, local.moves.controllers_annotations)
  typed_parts = [for resource in local.typed : merge(
    { for name, value in merge({}, one(lookup(resource, "spec", []))) : name => value if contains(local.moves.typed_spec_fields, name) },
    { for name, value in merge({}, resource.metadata[0].annotations) : name => value if contains(local.typed_annotations, name) },
  )]
  typed_hash = sha256(jsonencode([
    [for parts in local.typed_parts : { for name, value in parts : name => value if !contains(["null", "\"\"", "[]", "{}"], jsonencode(value)) }],
    local.asked,
  ]))

  # Every gate in a state holds this hash, so a change to its formula would replace them all.
  manifest_hash = sha256(jsonencode([one(local.manifests), local.asked]))

  object_hash = length(local.typed) > 0 ? local.typed_hash : local.wants_only_the_address ? local.moving_hash : local.manifest_hash
  edit_hash   = sha256(jsonencode([local.object_hash, var.triggers]))
}
