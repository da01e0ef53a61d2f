terraform {
  required_version = ">= 1.10"
  required_providers {
    google     = { source = "hashicorp/google", version = ">= 5.0" }
    helm       = { source = "hashicorp/helm", version = ">= 3.1" }
    kubernetes = { source = "hashicorp/kubernetes", version = ">= 2.30" }
  }
}

variable "cluster_name" { type = string }
variable "location" { type = string }
variable "node_pool" { type = string }
variable "database_network" { type = string }
variable "zone" { type = string }
variable "managed_zone" { type = string }
variable "image" { default = "nginx:1.29" }
variable "chart_repository" { default = "https://traefik.github.io/charts" }

# The cluster. The providers and the waits share one login, and no token reaches the state.

data "google_container_cluster" "this" {
  name     = var.cluster_name
  location = var.location
}

locals {
  cluster = {
    host                   = "https://${data.google_container_cluster.this.endpoint}"
    cluster_ca_certificate = base64decode(data.google_container_cluster.this.master_auth[0].cluster_ca_certificate)
    exec = {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "gke-gcloud-auth-plugin"
      args        = ["--use_application_default_credentials"] # The google provider's own login.
    }
  }
}

provider "helm" {
  kubernetes = local.cluster
}

provider "kubernetes" {
  host                   = local.cluster.host
  cluster_ca_certificate = local.cluster.cluster_ca_certificate
  exec {
    api_version = local.cluster.exec.api_version
    command     = local.cluster.exec.command
    args        = local.cluster.exec.args
  }
}

# The ingress controller. Its destroy ends only when its load balancer is gone.

resource "kubernetes_namespace_v1" "edge" {
  metadata { name = "edge" }
}

module "traefik" {
  source        = "../../modules/release"
  cluster       = local.cluster
  name          = "traefik"
  namespace     = kubernetes_namespace_v1.edge.metadata[0].name
  repository    = var.chart_repository
  chart         = "traefik"
  chart_version = "41.3.0"
  values        = [yamlencode({ service = { annotations = { "cloud.google.com/l4-rbs" = "enabled" } } })]
}

# The app.

resource "kubernetes_namespace_v1" "shop" {
  metadata { name = "shop" }
}

module "app" {
  source    = "../../modules/release"
  cluster   = local.cluster
  name      = "web"
  namespace = kubernetes_namespace_v1.shop.metadata[0].name
  chart     = "${path.module}/chart"
  values    = [yamlencode({ image = var.image, host = "www.${var.zone}" })]
  after     = module.traefik
}

# DNS, once the app is ready.

module "balancer" {
  source  = "../../modules/status"
  cluster = local.cluster
  release = module.traefik
  kind    = "Service"
  name    = "traefik"
  address = "ipv4"
}

resource "google_dns_record_set" "www" {
  managed_zone = var.managed_zone
  name         = "www.${var.zone}."
  type         = "A"
  ttl          = 60
  rrdatas      = module.balancer.ipv4s
  depends_on   = [module.app]
}

# The firewall. A database with a public address sees a pod's traffic come from its Node's public IP.

module "nodes" {
  source    = "../../modules/status"
  cluster   = local.cluster
  kind      = "Node"
  selector  = "cloud.google.com/gke-nodepool=${var.node_pool}"
  min_count = 2 # The pool's minimum size.
  address   = "ipv4"
  scope     = "public"
}

module "allowed" {
  source = "../../modules/sources"
  from   = module.nodes.cidrs
}

resource "google_compute_firewall" "database" {
  name          = "shop-database"
  network       = var.database_network
  source_ranges = module.allowed.ipv4_cidrs
  target_tags   = ["database"]
  allow {
    protocol = "tcp"
    ports    = ["5432"]
  }
}

output "url" { value = "http://www.${var.zone}" }
