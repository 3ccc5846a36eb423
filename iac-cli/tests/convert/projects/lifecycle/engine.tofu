resource "terraform_data" "engine" { input = "OpenTofu" }
