terraform {
  required_providers {
    random = {
      source                = "hashicorp/random"
      configuration_aliases = [random.names]
    }
  }
}

variable "name" {
  type = string
}

variable "pages" {
  type = list(object({ title = string, order = optional(number, 1), tags = optional(set(string), []) }))
}

resource "random_pet" "name" {
  provider = random.names
  prefix   = var.name
}

resource "random_password" "key" {
  length = 8
}

module "page" {
  source   = "../page"
  for_each = { for page in var.pages : page.title => page }
  title    = "${each.value.order}. ${each.key} ${join(",", each.value.tags)}"

  providers = {
    random = random
  }
}

output "titles" {
  value = [for page in module.page : page.title]
}

output "pet" {
  value = { id = random_pet.name.id, key = random_password.key.result }.id
}
