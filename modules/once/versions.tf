terraform {
  # For the ephemeral variable.
  required_version = ">= 1.10"
}
