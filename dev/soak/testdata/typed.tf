resource "kubernetes_service_v1" "web" {
  wait_for_load_balancer = false
  metadata {
    name        = "web"
    namespace   = var.namespace
    labels      = { app = "web" }
    annotations = local.annotations
  }
  spec {
    type = "LoadBalancer"
    port { port = 443 }
  }
}

resource "kubernetes_deployment_v1" "pods" {
  wait_for_rollout = false
  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "web"
          image = var.image
        }
      }
    }
  }
}
