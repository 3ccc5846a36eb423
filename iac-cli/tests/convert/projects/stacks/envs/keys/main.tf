terraform {
  required_providers {
    tls = { source = "example/tls" }
  }
}

variable "organization" {
  type    = string
  default = "Example"
}

resource "tls_private_key" "ca" {
  algorithm = "ED25519"
}

resource "tls_cert_request" "one" {
  private_key_pem = tls_private_key.ca.private_key_pem

  dynamic "subject" {
    for_each = var.organization != null ? [var.organization] : []
    content {
      organization = subject.value
    }
  }
}

resource "tls_cert_request" "either" {
  private_key_pem = tls_private_key.ca.private_key_pem

  dynamic "subject" {
    for_each = { for name in ["a", "b"] : name => upper(name) if name == "a" }
    iterator = each_name
    content {
      common_name = "${each_name.key}.${each_name.value}"
    }
  }

  dynamic "subject" {
    for_each = []
    content {
      common_name = "never"
    }
  }
}

output "organization" {
  value = tls_cert_request.one.subject[0].organization
}
