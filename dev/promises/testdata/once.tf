# These stand for users' waits, so what is here must stay as it is.

module "named" {
  source           = "../../../modules/once"
  program          = "true"
  kind             = "Widget"
  api_version      = "example.com/v1"
  namespace        = "shop"
  name             = "web"
  address          = "ip"
  address_path     = "status.ip"
  min_addresses    = 2
  scope            = "all"
  fields           = { url = "status.url", ip = "status.other" }
  secrets          = { key = "status.key" }
  match            = { url = "^https", key = "." }
  fail             = { ip = "^0" }
  condition        = "Ready"
  fail_condition   = "Failed"
  ready            = true
  check_generation = false
  settle           = "1s"
  resolve          = true
  resolver         = "192.0.2.53:53"
  probe            = "https://{address}"
  probe_host       = "example.com"
  timeout          = "1m"
  cluster          = { host = "https://cluster.example.com" }
  triggers         = { schema = 2 }
}

module "several" {
  source    = "../../../modules/once"
  program   = "true"
  kind      = "Node"
  selector  = "pool=web"
  all       = true
  min_count = 3
  fields    = { names = "metadata.name" }
  probe     = "tcp://{address}:22"
}

module "absent" {
  source  = "../../../modules/once"
  program = "true"
  kind    = "Service"
  name    = "old"
  absent  = true
}

module "release" {
  source  = "../../../modules/once"
  program = "true"
  release = { name = "web", namespace = "shop", chart = "web", metadata = { revision = 3, first_deployed = 1700000000 } }
  except  = ["Job", "Deployment/idle"]
}

module "manifest" {
  source  = "../../../modules/once"
  program = "true"
  resource = {
    manifest = { apiVersion = "batch/v1", kind = "Job", metadata = { name = "migrate", namespace = "shop" }, spec = { suspend = false } }
    object   = { metadata = { uid = null } }
  }
}

module "typed" {
  source  = "../../../modules/once"
  program = "true"
  kind    = "Job"
  resource = {
    metadata = [{ name = "migrate", namespace = "shop", uid = "1" }]
    spec     = [{ parallelism = 1, selector = [], suspend = false }]
  }
}
