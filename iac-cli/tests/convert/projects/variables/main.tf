resource "terraform_data" "all" {
  triggers_replace = [var.untyped, var.untyped_default, var.anything, var.unified, var.pair, var.services, var.share, var.maybe]
}

resource "terraform_data" "secret" {
  input = "${var.from_auto_file}:${var.password}"
}

# The engine does not know that this is a secret, and a mark on it would be an update.
resource "terraform_data" "copy" {
  input = terraform_data.secret.output
}

output "probes" {
  value = { for name, service in var.services : name => service.probe.path }
}
