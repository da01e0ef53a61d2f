output "id" {
  description = "A value for order alone. With it, the whole module can stand in another's after."
  value       = module.wait.id
}
