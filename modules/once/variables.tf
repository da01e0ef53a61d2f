# The status module's other variables are in shared_variables.tf.

variable "release" {
  description = "A whole helm_release with wait = false, in place of kind and name. The module waits for all its objects after each install, upgrade and replacement."
  type        = any
  default     = null

  validation {
    condition     = var.release == null ? true : length(setsubtract(["name", "namespace", "chart", "metadata"], try(keys(var.release), []))) == 0
    error_message = "The release must be one whole helm_release, as in helm_release.app."
  }
}

variable "except" {
  description = "What the wait for a release passes over, each as Kind or Kind/name, in any letter case."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = length(var.except) == 0 || var.release != null
    error_message = "The except needs a release."
  }
  validation {
    condition     = alltrue([for entry in var.except : can(regex("^\\s*[^/,*\\s]+\\s*(/\\s*[^/,\\s]+\\s*)?$", entry))])
    error_message = "Each entry of except must be Kind or Kind/name, such as Job or Deployment/web."
  }
}

variable "absent" {
  description = "Whether to wait until the object is gone."
  type        = bool
  default     = null
}

variable "after" {
  description = "Whatever the wait must come after. A change to it does not make the module wait again; triggers does."
  type        = any
  default     = null
}

variable "triggers" {
  description = "Any values. When they change, the module waits again."
  type        = any
  default     = null
}

variable "token" {
  description = "A token that reaches neither the plan nor the state, in place of the one in cluster. With it, Terraform hides the progress."
  type        = string
  default     = null
  ephemeral   = true
}
