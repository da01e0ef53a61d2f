# A user's configuration, with each sort of wait that the first releases lacked.

variable "namespace" {}
variable "chart" {}

resource "helm_release" "web" {
  name      = "web"
  namespace = var.namespace
  chart     = var.chart
  wait      = false
  values    = [yamlencode({ scheme = "internal", image = "web:1" })]
}

module "installed" {
  source  = "./modules/once"
  release = helm_release.web
  except  = ["Deployment"]
}

module "done" {
  source    = "./modules/once"
  kind      = "Service"
  namespace = var.namespace
  name      = "done"
  triggers  = 1
  timeout   = "5s"
}

module "chart" {
  source    = "./modules/status"
  kind      = "Service"
  namespace = var.namespace
  name      = "web"
  address   = "ip"
  secrets   = { inside = "spec.clusterIP" }
  after     = helm_release.web
  triggers  = "internal"
}

resource "kubernetes_service_v1" "typed" {
  wait_for_load_balancer = false
  metadata {
    name        = "typed"
    namespace   = var.namespace
    annotations = { "service.beta.kubernetes.io/aws-load-balancer-scheme" = "internal" }
  }
  spec {
    type = "LoadBalancer"
    port { port = 443 }
  }
}

module "typed" {
  source   = "./modules/status"
  resource = kubernetes_service_v1.typed
  kind     = "Service"
  address  = "ip"
}

module "several" {
  source    = "./modules/status"
  kind      = "Service"
  namespace = var.namespace
  selector  = "app=web"
  all       = true
  after     = [module.installed, module.done]
}

module "sources" {
  source = "./modules/sources"
  from   = module.typed.cidrs
}

resource "terraform_data" "rule" {
  triggers_replace = [module.chart.ip, module.chart.secrets.inside, module.sources.cidrs, module.several.names, module.several.objects["web"].ips]
}
