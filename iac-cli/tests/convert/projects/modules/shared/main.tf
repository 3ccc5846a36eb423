variable "rules" {
  type = map(object({ port = number, open = optional(bool) }))
}

resource "terraform_data" "rule" {
  for_each = var.rules
  input    = each.value
}

output "ports" {
  value = { for name, rule in var.rules : name => rule.port }
}
