resource "null_resource" "this" {
  triggers = { of = terraform_data.type.id }
}

resource "null_resource" "_1" {
  depends_on = [null_resource.this, random_id.match]
}
