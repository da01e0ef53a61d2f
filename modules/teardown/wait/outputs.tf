output "id" {
  description = "A value for order alone."
  value       = terraform_data.destroy.id
}
