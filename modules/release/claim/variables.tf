variable "program" {
  description = "The kubestatus program."
  type        = string
}

variable "query" {
  description = "The keys release and namespace, with the credentials."
  type        = map(string)
}

variable "after" {
  description = "A list of all that the release comes after."
  type        = any
}

variable "adopt" {
  description = "Whether a release of that name may be taken over."
  type        = bool
}

variable "provisioner" {
  description = "Whether provisioners are allowed."
  type        = bool
  default     = true
}
