variable "program" {
  description = "The kubestatus program."
  type        = string
}

variable "query" {
  description = "The query's keys, with the credentials."
  type        = map(string)
}

variable "after" {
  description = "A list of all that the wait comes after."
  type        = any
}

variable "resource" {
  description = "The kubernetes_manifest or the typed resource that makes the object, if any."
  type        = any
  default     = null
}

variable "triggers" {
  description = "Values whose change can move the address."
  type        = any
  default     = null
}

variable "guess" {
  description = "A list of one, if a release makes the object: the moving annotations in its values."
  type        = any
  default     = []
}

variable "provisioner" {
  description = "Whether provisioners are allowed."
  type        = bool
}
