variable "resource" {
  description = "The kubernetes_manifest that creates the object, or with kind a typed resource such as kubernetes_service_v1. It gives the name and the namespace, and needs no depends_on."
  type        = any
  default     = null

  validation {
    condition     = var.resource == null ? true : can(var.resource.manifest.kind) || (can(var.resource.metadata[0].uid) && !can(var.resource.chart))
    error_message = "The resource must be one whole kubernetes_manifest, or one whole typed resource such as kubernetes_service_v1. After anything else, set kind and name, and give that resource as after."
  }
}

variable "kind" {
  description = "The object's kind, as kubectl takes it: Service, svc or gateways.gateway.networking.k8s.io. Required unless resource is a kubernetes_manifest."
  type        = string
  default     = null

  validation {
    condition     = (local.names_a_release || contains(try(keys(var.resource), []), "manifest")) == (var.kind == null || var.kind == "")
    error_message = "Set either resource or kind. A typed resource, such as kubernetes_service_v1, needs both."
  }
}

variable "api_version" {
  description = "The kind's group/version. With it, a CRD that is not installed yet is waited for."
  type        = string
  default     = null

  validation {
    condition     = var.api_version == null || can(regex("(?i)^\\s*(([a-z0-9.-]+/)?[a-z0-9-]+)?\\s*$", var.api_version))
    error_message = "The api_version must be v1 or group/version, such as networking.k8s.io/v1."
  }
}

variable "namespace" {
  description = "The object's namespace. Without resource it defaults to \"default\". With a selector or all, \"*\" is every namespace."
  type        = string
  default     = null

  validation {
    condition     = var.namespace == null || can(regex("(?i)^\\s*([a-z0-9-]{0,63}|[*])\\s*$", var.namespace))
    error_message = "The namespace must be up to 63 letters, digits and hyphens, or * for every namespace."
  }
}

variable "name" {
  description = "The object's name. Without resource, this, selector or all is required."
  type        = string
  default     = null

  validation {
    condition = length([for is_set in [
      var.resource != null,
      local.names_a_release,
      var.name != null && var.name != "",
      length(compact([var.selector, var.field_selector])) > 0 || coalesce(var.all, false) || var.min_count != null,
    ] : 1 if is_set]) == 1
    error_message = "Set exactly one of resource, name and selector. With all or min_count, set only a selector, or none of them."
  }
}

variable "selector" {
  description = "A label selector, such as app=web,tier!=db. Without all or min_count, it must match one object."
  type        = string
  default     = null
}

variable "field_selector" {
  description = "Like selector, for the fields that the server can choose by, such as spec.type=LoadBalancer."
  type        = string
  default     = null
}

variable "all" {
  description = "Whether to wait for every object that selector matches, or every one of the kind."
  type        = bool
  default     = null
}

variable "min_count" {
  description = "The least number of objects that must match. It implies all, under which the default is 1."
  type        = number
  default     = null
}

variable "min_addresses" {
  description = "The least number of each sort of address that address asks for."
  type        = number
  default     = null
}

variable "address" {
  description = "What must be there, comma-separated: any, ip, ipv4, ipv6, hostname, aws or ipv4_or_hostname; or none. Set it to \"ip\" wherever ip, ips or cidrs is used."
  type        = string
  default     = null

  validation {
    condition     = var.address == null || can(regex("(?i)^(\\s*(any|ip|ipv4|ipv6|hostname|aws|ipv4_or_hostname|none)?\\s*(,|$))+$", var.address))
    error_message = "The address must be any, ip, ipv4, ipv6, hostname, aws or ipv4_or_hostname, several of them with commas between, or none."
  }
}

variable "address_path" {
  description = "The path of the addresses, if they are not in status.loadBalancer.ingress or a Gateway's status.addresses."
  type        = string
  default     = null
}

variable "scope" {
  description = "Which addresses count: public, private, all, or auto, the default, which drops the private ones if there is a public one."
  type        = string
  default     = null

  validation {
    condition     = var.scope == null || can(regex("(?i)^\\s*(auto|public|private|all)?\\s*$", var.scope))
    error_message = "The scope must be auto, public, private or all."
  }
}

variable "fields" {
  description = "Values to wait for, each as a name of your choice and a path. For a Secret's data, use secrets."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = length(var.fields) <= 256 && alltrue([for name, path in var.fields : try(trimspace(path) != "" && trimspace(name) != "", false)])
    error_message = "Each field needs a name and a path, and there may be at most 256."
  }
}

variable "secrets" {
  description = "Like fields, but decoded from a Secret's data, and kept out of plans and messages."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for name, path in var.secrets : try(trimspace(path) != "" && trimspace(name) != "", false) && !contains(keys(var.fields), name)])
    error_message = "Each secret needs a path, and a name that no field has."
  }
}

variable "match" {
  description = "For a name in fields or secrets, an unanchored RE2 expression that its value must match; * means any value."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = length(setsubtract(keys(var.match), keys(merge(var.fields, var.secrets)))) == 0
    error_message = "Each name in match must also be in fields or secrets."
  }
}

variable "fail" {
  description = "For a name in fields or secrets, an RE2 expression that fails the wait at once. Without a match, that field is not waited for."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = length(setsubtract(keys(var.fail), keys(merge(var.fields, var.secrets)))) == 0
    error_message = "Each name in fail must also be in fields or secrets."
  }
}

variable "condition" {
  description = "Conditions that must all hold, comma-separated, such as Ready or Ready=True,Stalled=False."
  type        = string
  default     = null

  validation {
    condition     = var.condition == null || can(regex("(?i)^(\\s*([^=,!\\s]+\\s*(=\\s*(true|false|unknown)\\s*)?)?(,|$))+$", var.condition))
    error_message = "The condition must be like Ready, or Ready=True,Stalled=False."
  }
}

variable "fail_condition" {
  description = "Conditions that fail the wait at once, in the same form as condition."
  type        = string
  default     = null

  validation {
    condition     = var.fail_condition == null || can(regex("(?i)^(\\s*([^=,!\\s]+\\s*(=\\s*(true|false|unknown)\\s*)?)?(,|$))+$", var.fail_condition))
    error_message = "The fail_condition must be like Failed, or Failed=True,Progressing=False."
  }
}

variable "ready" {
  description = "Whether to wait until the object is ready: rolled out, complete, accepted, or as its kind has it. The default is false."
  type        = bool
  default     = null
}

variable "check_generation" {
  description = "Whether to ignore a status that describes an earlier generation of the object. The default is true."
  type        = bool
  default     = null
}

variable "settle" {
  description = "How long the addresses, the fields and the uid must stay the same, such as 30s."
  type        = string
  default     = null

  validation {
    condition     = var.settle == null || can(regex("(?i)^\\s*([0-9.]+\\s*|([0-9.]+\\s*(ns|us|µs|ms|s|m|h)\\s*)*)$", var.settle))
    error_message = "The settle must be a duration, such as 30s, 2m or 30."
  }
}

variable "resolve" {
  description = "Whether to also wait until the host names resolve, and add their IPs. The default is false."
  type        = bool
  default     = null
}

variable "resolver" {
  description = "The DNS server for resolve, as host:port. The default is the system's."
  type        = string
  default     = null

  validation {
    condition     = var.resolver == null || var.resolver == "" || var.resolve == true
    error_message = "The resolver needs resolve = true."
  }
}

variable "probe" {
  description = "A URL that must answer too: http://{address}/healthz, https://{address} or tcp://{address}:5432."
  type        = string
  default     = null

  validation {
    condition     = var.probe == null || can(regex("(?i)^\\s*($|(https?|tcp)://)", var.probe))
    error_message = "The probe must start with http://, https:// or tcp://."
  }
}

variable "probe_host" {
  description = "The Host header and TLS name of the probe."
  type        = string
  default     = null

  validation {
    condition     = var.probe_host == null || var.probe_host == "" || var.probe != null
    error_message = "The probe_host needs a probe."
  }
}

variable "timeout" {
  description = "How long to wait: 90s, 10m or bare seconds. 0 looks once. The default is 10m."
  type        = string
  default     = null

  validation {
    condition     = var.timeout == null || can(regex("(?i)^\\s*([0-9.]+\\s*|([0-9.]+\\s*(ns|us|µs|ms|s|m|h)\\s*)*)$", var.timeout))
    error_message = "The timeout must be a duration, such as 90s, 10m or 300."
  }
}

variable "move_timeout" {
  description = "How long an upgrade of the release that can move an address gets to do so, before the old one is taken to be right. The default is 60s."
  type        = string
  default     = null
}

variable "cluster" {
  description = "An object of the kubernetes provider's arguments. Each one that is unset is left to its KUBE_* variable. Terraform stores them in its state."
  type        = any
  default     = null
  sensitive   = true

  validation {
    condition     = can(keys(merge({}, var.cluster)))
    error_message = "The cluster must be an object, such as { config_path = \"~/.kube/config\" }."
  }
}

variable "program" {
  description = "The kubestatus program: a name on the PATH, or a path from the root module's folder. Unset, it is the one in the modules' archive, or else kubestatus on the PATH."
  type        = string
  default     = null

  validation {
    condition     = var.program == null ? true : trimspace(var.program) != ""
    error_message = "The program must not be empty."
  }
}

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
