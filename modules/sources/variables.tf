variable "from" {
  description = "The IPs or CIDRs to admit, such as the cidrs output of a status module."
  type        = list(string)
}

variable "family" {
  description = "IPv4, IPv6 or DualStack. Each family that is named must have a source, and a source of another is an error."
  type        = string
  default     = "IPv4"
  nullable    = false

  validation {
    condition     = can(regex("(?i)^\\s*(IPv4|IPv6|DualStack)?\\s*$", var.family))
    error_message = "The family must be IPv4, IPv6 or DualStack."
  }
}
