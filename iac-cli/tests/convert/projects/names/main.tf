variable "self" {
  type    = string
  default = "me"
}

variable "fn" {
  default = "f"
}

variable "HTTP-Port" {
  type    = number
  default = 2
}

locals {
  self   = "${random_pet.type.id}!"
  later  = random_id.match.hex
  unused = terraform_data.type.id
}

resource "random_id" "match" {
  byte_length = var.HTTP-Port + local.a-b
}
