output "type" {
  value = [local.self, random_pet.type.id, terraform_data.type.output, random_id.match.hex, local.stack, local.a-b, local.a_b]
}

resource "terraform_data" "type" {
  input = [for type in [random_pet.type.id, local.later] : [for it in [type] : "${type}${it}${var.fn}"]]
}

resource "random_pet" "type" {
  prefix = var.self
}

locals {
  a-b   = 1
  a_b   = 2
  stack = local.self
}
