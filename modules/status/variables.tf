variable "resource" {
  description = "The kubernetes_manifest that creates the object, or with kind a typed resource such as kubernetes_service_v1. It gives the name and the namespace, and needs no depends_on."
  type        = any
  default     = null

  validation {
    condition = alltrue([for resource in var.resource[*] : var.name == null && (
      can(resource.manifest.kind) ? var.kind == null : can(resource.metadata[0].uid) && !can(resource.chart) && var.kind != null
    )])
    error_message = "The resource must be one whole kubernetes_manifest, or with kind one whole typed resource such as kubernetes_service_v1. It gives the name. After anything else, set kind and name, and give that resource as after."
  }
}

variable "kind" {
  description = "The object's kind, as kubectl takes it: Service, svc or gateways.gateway.networking.k8s.io. Required unless resource is a kubernetes_manifest."
  type        = string
  default     = null
}

variable "api_version" {
  description = "The kind's group/version. With it, a CRD that is not installed yet is waited for."
  type        = string
  default     = null
}

variable "namespace" {
  description = "The object's namespace. Without resource it defaults to \"default\". With a selector or all, \"*\" is every namespace."
  type        = string
  default     = null
}

variable "name" {
  description = "The object's name. Without resource, this, selector or all is required."
  type        = string
  default     = null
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
}

variable "fields" {
  description = "Values to wait for, each as a name of your choice and a path. For a Secret's data, use secrets."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "secrets" {
  description = "Like fields, but decoded from a Secret's data, and kept out of plans and messages."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "binary_secrets" {
  description = "Like secrets, but for bytes, such as a keystore, which stay in base64."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "match" {
  description = "For a name in fields or secrets, an unanchored RE2 expression that its value must match; * means any value."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "fail" {
  description = "For a name in fields or secrets, an RE2 expression that fails the wait at once. Without a match, that field is not waited for."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "condition" {
  description = "Conditions that must all hold, comma-separated, such as Ready or Ready=True,Stalled=False."
  type        = string
  default     = null
}

variable "fail_condition" {
  description = "Conditions that fail the wait at once, in the same form as condition."
  type        = string
  default     = null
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
}

variable "probe" {
  description = "A URL that must answer too: http://{address}/healthz, https://{address} or tcp://{address}:5432."
  type        = string
  default     = null
}

variable "probe_host" {
  description = "The Host header and TLS name of the probe."
  type        = string
  default     = null
}

variable "timeout" {
  description = "How long to wait: 90s, 10m or bare seconds. 0 looks once. The default is 10m."
  type        = string
  default     = null
}

variable "move_timeout" {
  description = "How long an edit that can move the address gets to do so, before the old one is taken to be right. 0 takes it at once. The default is 60s."
  type        = string
  default     = null
}

variable "after" {
  description = "Whatever creates the object, such as a Helm release. The wait comes after it, and checks the object again after each change to it."
  type        = any
  default     = null
}

variable "release" {
  description = "The release module or the helm_release that creates the object. It stands for after, gives the namespace, and makes the wait run again when its values change an annotation that can move an address."
  type        = any
  default     = null
}

variable "triggers" {
  description = "Any values, such as the chart values that choose the balancer. When they change, the module waits again for the address."
  type        = any
  default     = null
}

variable "allow_unknown" {
  description = "Whether a plan goes on, with unknown values, when a value has gone, a depends_on hides the object, or a first apply cannot read the cluster. The default is to fail it."
  type        = bool
  default     = null
}

variable "cluster" {
  description = "An object of the kubernetes provider's arguments. Each one that is unset is left to its KUBE_* variable. Terraform stores them in its state."
  type        = any
  default     = null
  sensitive   = true
}

variable "program" {
  description = "The kubestatus program: a name on the PATH, or a path from the root module's folder. Unset, it is the one in the modules' archive, or else kubestatus on the PATH."
  type        = string
  default     = null
}

variable "provisioner" {
  description = "Set to false where provisioners are forbidden. The wait then shows no progress."
  type        = bool
  default     = true
  nullable    = false
}
