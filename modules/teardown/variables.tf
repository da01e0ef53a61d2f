# The program reads these only at the destroy, so a mistake must be refused here.

variable "after" {
  description = "What must stay until no load balancer is left, such as a cluster, its nodes or a controller."
  type        = any
}

variable "namespaces" {
  description = "Where to look. With none, it is the whole cluster."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for name in var.namespaces : can(regex("(?i)^\\s*[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\\s*$", name))])
    error_message = "Each namespace must be up to 63 letters, digits and hyphens."
  }
}

variable "except" {
  description = "What may stay, each as Kind or Kind/name, in any letter case."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for entry in var.except : can(regex("^\\s*[^/*, ]+\\s*(/\\s*[^/, ]+\\s*)?$", entry))])
    error_message = "Each entry of except must be Kind or Kind/name, such as Ingress or Service/traefik."
  }
}

variable "timeout" {
  description = "How long to wait: 90s, 10m or bare seconds. The default is 10m."
  type        = string
  default     = null

  validation {
    condition     = var.timeout == null || can(regex("(?i)^\\s*([0-9]+|([0-9.]+\\s*(ms|s|m|h)\\s*)*)\\s*$", var.timeout))
    error_message = "The timeout must be a duration, such as 90s or 10m."
  }
}

variable "cluster" {
  description = "An object of the kubernetes provider's arguments. Each one that is unset is left to its KUBE_* variable. A token is not kept."
  type        = any
  default     = null
  sensitive   = true
}

variable "program" {
  description = "The kubestatus program: a name on the PATH, or a path from the root module's folder. Unset, it is the one in the modules' archive, or else kubestatus on the PATH."
  type        = string
  default     = null
}
