data "terraform_remote_state" "keys" {
  backend = "local"
  config  = { path = "../keys/terraform.tfstate" }
}

resource "terraform_data" "banner" {
  input = "${data.terraform_remote_state.keys.outputs.organization}: ${file("banner.txt")}"
}
