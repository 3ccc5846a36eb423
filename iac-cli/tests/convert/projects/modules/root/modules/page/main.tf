variable "title" {
  description = "What the page is called"
  type        = string
}

resource "terraform_data" "page" {
  input = var.title

  lifecycle {
    prevent_destroy = true
  }
}

resource "random_id" "page" {
  byte_length = 2
}

output "title" {
  value = terraform_data.page.output
}
