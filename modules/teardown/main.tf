module "connection" {
  source  = "../once/connection"
  cluster = var.cluster
  program = var.program
}

module "wait" {
  source  = "./wait"
  program = module.connection.program
  cluster = jsondecode(module.connection.cluster)
  query   = { teardown = true, namespace = join(",", var.namespaces), except = join(",", var.except), timeout = var.timeout }
  after   = var.after
}
