variable "name" {
  description = "The release's name."
  type        = string
  nullable    = false
}

variable "namespace" {
  description = "Its namespace. It is created, and a destroy leaves it."
  type        = string
  default     = "default"
  nullable    = false
}

variable "repository" {
  description = "The URL of the chart's repository."
  type        = string
  default     = null
}

variable "chart" {
  description = "A name in repository, an oci:// URL, or a local archive or folder. An edit of a folder's files is an upgrade."
  type        = string
  nullable    = false
}

variable "chart_version" {
  description = "The chart's version. It is required, except for a local folder."
  type        = string
  default     = null

  validation {
    condition     = (var.chart_version == null) == local.is_folder
    error_message = "Set chart_version, unless chart is a local folder with a Chart.yaml, whose own version is used."
  }
}

variable "values" {
  description = "YAML texts, of which a later one wins. Plans print them, unless one is sensitive."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "set" {
  description = "Single values, as helm_release takes them."
  type        = list(object({ name = string, value = optional(string), type = optional(string) }))
  default     = null
}

variable "secret_values" {
  description = "Values that no plan prints, taken as they are. Each key is a dotted path, such as hub.token."
  type        = map(string)
  default     = {}
  nullable    = false
  sensitive   = true

  validation {
    condition     = alltrue([for key in nonsensitive(keys(var.secret_values)) : can(regex("^[^].[\\\\,= ]+([.][^].[\\\\,= ]+)*$", key))])
    error_message = "Each key of secret_values must be names with dots between. Put any other secret in values, inside sensitive()."
  }
}

variable "ready" {
  description = "Whether to wait until every object of the release is ready, after each install and upgrade."
  type        = bool
  default     = true
  nullable    = false
}

variable "except" {
  description = "What that wait passes over, each as Kind or Kind/name, in any letter case."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "timeout" {
  description = "How long to wait: 90s, 10m or bare seconds. The default is 10m."
  type        = string
  default     = null
}

variable "move_timeout" {
  description = "How long an upgrade that can move an address gets to do so. The default is 60s."
  type        = string
  default     = null
}

variable "adopt" {
  description = "Whether to take over a release of that name, or objects of the chart, that something else has made."
  type        = bool
  default     = false
  nullable    = false
}

variable "after" {
  description = "Whatever the release must come after, such as its cluster."
  type        = any
  default     = null
}

variable "cluster" {
  description = "For the waits, an object of the kubernetes provider's arguments. It must name the helm provider's cluster. Each one that is unset is left to its KUBE_* variable."
  type        = any
  default     = null
  sensitive   = true
}

variable "program" {
  description = "The kubestatus program: a name on the PATH, or a path from the root module's folder. Unset, it is the one in the modules' archive, or else kubestatus on the PATH."
  type        = string
  default     = null
}

variable "repository_username" {
  description = "The login for the repository or the registry."
  type        = string
  default     = null
}

variable "repository_password" {
  description = "Its password."
  type        = string
  default     = null
  sensitive   = true
}

variable "repository_ca_file" {
  description = "The path of the repository's CA certificate."
  type        = string
  default     = null
}

variable "create_namespace" {
  description = "Whether to create the namespace if it is missing."
  type        = bool
  default     = true
  nullable    = false
}

variable "skip_crds" {
  description = "Whether to leave out the chart's crds folder."
  type        = bool
  default     = null
}

variable "dependency_update" {
  description = "Whether to fetch a local chart's dependencies."
  type        = bool
  default     = null
}

variable "disable_webhooks" {
  description = "Whether to skip the chart's hooks."
  type        = bool
  default     = null
}

variable "hook_timeout" {
  description = "How many seconds Helm gives each hook. The default is 300."
  type        = number
  default     = null
}

variable "max_history" {
  description = "How many revisions Helm keeps."
  type        = number
  default     = 10
  nullable    = false
}
