variable "cluster" {
  description = "A module's cluster variable."
  type        = any
  sensitive   = true
}

variable "program" {
  description = "A module's program variable."
  type        = string
}
