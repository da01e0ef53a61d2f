# Generated from modules/route53-record/record by UPDATE_GOLDEN=1 go test ./dev/promises. DO NOT EDIT.

terraform {
  required_version = ">= 1.9"
}
