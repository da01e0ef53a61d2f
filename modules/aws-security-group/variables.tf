variable "from" {
  description = "The IPs or CIDRs to admit, such as the cidrs output of a status module."
  type        = list(string)
}

variable "family" {
  description = "IPv4, IPv6 or DualStack. Each family that is named must have a source, and a source of another is an error."
  type        = string
  default     = "IPv4"
  nullable    = false
}

variable "vpc_id" {
  description = "The ID of the group's VPC."
  type        = string
  nullable    = false

  validation {
    condition     = trimspace(var.vpc_id) != ""
    error_message = "The vpc_id must not be empty."
  }
}

variable "port" {
  description = "The port to open, or the first of a range."
  type        = number
  nullable    = false

  validation {
    condition     = var.port == floor(var.port) && var.port >= 1 && var.port <= 65535
    error_message = "The port must be a whole number from 1 to 65535."
  }
}

variable "end_port" {
  description = "The last port of a range."
  type        = number
  default     = null

  validation {
    condition     = var.end_port == null ? true : var.end_port == floor(var.end_port) && var.end_port >= var.port && var.end_port <= 65535
    error_message = "The end_port must be a whole number from port to 65535."
  }
}

variable "protocol" {
  description = "tcp or udp."
  type        = string
  default     = "tcp"
  nullable    = false

  validation {
    condition     = can(regex("(?i)^\\s*(tcp|udp)?\\s*$", var.protocol))
    error_message = "The protocol must be tcp or udp."
  }
}

variable "name" {
  description = "The group's name. Unset, the provider makes one up. Changing it replaces the group."
  type        = string
  default     = null
}

variable "description" {
  description = "A description for the rules, where AWS lets it change."
  type        = string
  default     = null
}

variable "tags" {
  description = "The group's tags."
  type        = map(string)
  default     = null
}
