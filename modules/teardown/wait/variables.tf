variable "program" {
  description = "The kubestatus program."
  type        = string
}

variable "query" {
  description = "A query for a teardown or for the absence of a release, with no credentials."
  type        = map(string)
}

variable "cluster" {
  description = "An object of the kubernetes provider's arguments."
  type        = any
  default     = {}
}

variable "identity" {
  description = "What is waited for. When it changes, the old one is gone, and that is waited for too."
  type        = string
  default     = ""
}

variable "after" {
  description = "All that must outlast the wait."
  type        = any
}
