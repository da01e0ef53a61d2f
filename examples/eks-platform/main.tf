terraform {
  required_version = ">= 1.10"
  required_providers {
    aws        = { source = "hashicorp/aws", version = ">= 5.0" }
    helm       = { source = "hashicorp/helm", version = ">= 3.1" }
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

module "controller" {
  source        = "../../modules/release"
  cluster       = local.cluster
  name          = "aws-load-balancer-controller"
  namespace     = "kube-system"
  repository    = var.chart_repository
  chart         = "aws-load-balancer-controller"
  chart_version = "3.5.0"
  values = [yamlencode({
    clusterName    = var.cluster_name
    region         = split(":", data.aws_eks_cluster.this.arn)[3]
    vpcId          = data.aws_eks_cluster.this.vpc_config[0].vpc_id
    serviceAccount = { annotations = { "eks.amazonaws.com/role-arn" = var.controller_role_arn } }
  })]
}

# A destroy keeps the controller until the app's namespace has no load balancer, whoever made it.
module "teardown" {
  source     = "../../modules/teardown"
  cluster    = local.cluster
  after      = module.controller
  namespaces = ["shop"]
}

# The app.

resource "kubernetes_namespace_v1" "shop" {
  metadata { name = "shop" }
  depends_on = [module.teardown]
}

module "app" {
  source    = "../../modules/release"
  cluster   = local.cluster
  name      = "web"
  namespace = kubernetes_namespace_v1.shop.metadata[0].name
  chart     = "${path.module}/chart"
  values = [yamlencode({
    image = var.image
    annotations = {
      "alb.ingress.kubernetes.io/scheme"      = "internet-facing"
      "alb.ingress.kubernetes.io/target-type" = "ip"
    }
  })]
}

# DNS, once the app is ready.

module "ingress" {
  source  = "../../modules/status"
  cluster = local.cluster
  release = module.app
  kind    = "Ingress"
  name    = "web"
  address = "aws"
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
