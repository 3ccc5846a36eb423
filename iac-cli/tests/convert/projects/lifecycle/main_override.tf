variable "size" {
  default = 2
}

resource "terraform_data" "release" {
  triggers_replace = "overridden"

  lifecycle {
    prevent_destroy = true
  }
}
