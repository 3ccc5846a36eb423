variable "users" {
  type = map(object({ team = string, admin = optional(bool, false) }))
  default = {
    ada   = { team = "core", admin = true }
    alan  = { team = "core" }
    grace = { team = "web" }
  }
}

variable "regions" {
  type    = set(string)
  default = ["south", "north"]
}

variable "anything" {
  type    = any
  default = { one = { size = 1 }, two = { size = "2" } }
}

locals {
  names   = [for name, user in var.users : name]
  admins  = { for name, user in var.users : name => user if user.admin }
  teams   = { for name, user in var.users : user.team => name... }
  swapped = { for name, user in var.users : upper(name) => "${name}@${user.team}" }
  indexed = [for position, name in local.names : "${position}:${name}" if position > 0]
  own     = { for name in local.names : name => name }
  pairs   = flatten([for region in var.regions : [for name in local.names : { region = region, length = length(name) }]])
  sizes   = [for key, value in var.anything : value.size if key != "none"]
  by_set  = { for key, region in var.regions : key => region }
}

resource "terraform_data" "values" {
  triggers_replace = [local.names, local.admins, local.teams, local.swapped, local.indexed, local.own, local.pairs, local.sizes, local.by_set]
}

resource "random_pet" "counted" {
  count  = length(local.names)
  prefix = local.names[count.index]
}

resource "random_pet" "maybe" {
  count = length(local.admins) > 0 ? 1 : 0
}

resource "random_pet" "never" {
  count  = length(local.admins) > 5 ? 1 : 0
  prefix = "n${count.index}"
}

resource "terraform_data" "user" {
  for_each = var.users
  input    = "${each.key} in ${each.value.team}"

  lifecycle {
    precondition {
      condition     = each.value.team != ""
      error_message = "${each.key} needs a team."
    }
  }
}

resource "terraform_data" "region" {
  for_each = var.regions
  input    = each.value
}

resource "terraform_data" "any" {
  for_each = var.anything
  input    = each.value.size
}

resource "terraform_data" "ids" {
  triggers_replace = [random_pet.counted[*].id, one(random_pet.maybe[*].id), random_pet.maybe[0].id, try(random_pet.never[0].id, null), terraform_data.user["ada"].output, values(terraform_data.region)[*].id]
}
