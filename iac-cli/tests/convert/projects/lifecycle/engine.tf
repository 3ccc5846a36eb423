resource "terraform_data" "engine" { input = "Terraform" }
