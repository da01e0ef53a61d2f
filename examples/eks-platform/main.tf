terraform {
  required_version = ">= 1.10"
  required_providers {
    aws        = { source = "hashicorp/aws", version = ">= 5.0" }
    helm       = { source = "hashicorp/helm", version = ">= 3.0" }
    kubernetes = { source = "hashicorp/kubernetes", version = ">= 2.30" }
  }
}

variable "cluster_name" { type = string }
variable "node_group" { type = string }
variable "controller_role_arn" { type = string }
variable "database_vpc_id" { type = string }
variable "zone" { type = string }
variable "zone_id" { type = string }
variable "image" { default = "nginx:1.29" }
variable "chart_repository" { default = "https://aws.github.io/eks-charts" }

# The cluster. The providers and the waits share one login, and no token reaches the state.

data "aws_eks_cluster" "this" {
  name = var.cluster_name
}

locals {
  cluster = {
    host                   = data.aws_eks_cluster.this.endpoint
    cluster_ca_certificate = base64decode(data.aws_eks_cluster.this.certificate_authority[0].data)
    exec = {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "aws"
      args        = ["eks", "get-token", "--cluster-name", var.cluster_name, "--output", "json"]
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

# The controller that makes load balancers. Its webhook refuses Services and Ingresses until its pods are ready.

resource "helm_release" "controller" {
  name       = "aws-load-balancer-controller"
  namespace  = "kube-system"
  repository = var.chart_repository
  chart      = "aws-load-balancer-controller"
  version    = "3.5.0"
  wait       = false
  values = [yamlencode({
    clusterName    = var.cluster_name
    region         = split(":", data.aws_eks_cluster.this.arn)[3]
    vpcId          = data.aws_eks_cluster.this.vpc_config[0].vpc_id
    serviceAccount = { annotations = { "eks.amazonaws.com/role-arn" = var.controller_role_arn } }
  })]
}

module "controller_ready" {
  source  = "../../modules/once"
  cluster = local.cluster
  release = helm_release.controller
}

# The app. Deleting its Namespace lasts until the load balancer is gone, so a destroy keeps the controller until then.

resource "kubernetes_namespace_v1" "shop" {
  metadata { name = "shop" }
  timeouts { delete = "10m" }
  depends_on = [module.controller_ready]
}

locals {
  annotations = {
    "alb.ingress.kubernetes.io/scheme"      = "internet-facing"
    "alb.ingress.kubernetes.io/target-type" = "ip"
  }
}

resource "helm_release" "app" {
  name      = "web"
  namespace = kubernetes_namespace_v1.shop.metadata[0].name
  chart     = "${path.module}/chart"
  wait      = false
  values    = [yamlencode({ image = var.image, annotations = local.annotations })]
}

module "app_ready" {
  source  = "../../modules/once"
  cluster = local.cluster
  release = helm_release.app
}

# DNS, once the app is ready.

module "ingress" {
  source    = "../../modules/status"
  cluster   = local.cluster
  kind      = "Ingress"
  namespace = "shop"
  name      = "web"
  address   = "aws"
  after     = [helm_release.app, module.app_ready]
  triggers  = local.annotations # They choose the load balancer.
}

module "www" {
  source  = "../../modules/route53-record"
  zone    = var.zone
  zone_id = var.zone_id
  name    = "www"
  type    = "ALIAS"
  target  = module.ingress
}

# The firewall. A database in a peered VPC sees a pod's traffic come from its Node's private IP.

module "nodes" {
  source    = "../../modules/status"
  cluster   = local.cluster
  kind      = "Node"
  selector  = "eks.amazonaws.com/nodegroup=${var.node_group}"
  min_count = 2 # The group's minimum size.
  address   = "ipv4"
  scope     = "private"
}

module "database_access" {
  source = "../../modules/aws-security-group"
  vpc_id = var.database_vpc_id
  port   = 5432
  from   = module.nodes.cidrs
}

output "url" { value = "http://${module.www.fqdn}" }
output "database_group_id" { value = module.database_access.id }
