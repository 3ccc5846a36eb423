terraform {
  required_version = ">= 1.5, < 2"

  required_providers {
    local = {
      source  = "hashicorp/local"
      version = ">= 2.1"
    }
  }
}

resource "local_file" "beside" {
  filename = "${path.module}/out/${terraform.workspace}.txt"
  content  = templatefile("templates/greeting.tftpl", { name = basename(abspath(path.root)) })
}

resource "terraform_data" "paths" {
  triggers_replace = [
    path.module,
    path.root,
    path.cwd,
    file("./templates/greeting.tftpl"),
    filesha256("${path.module}/templates/greeting.tftpl"),
    fileset(path.module, "templates/*"),
    templatefile("templates/number.tftpl", { number = 5 }),
  ]

  lifecycle {
    precondition {
      condition     = fileexists("templates/number.tftpl") && path.module != ""
      error_message = "A template is missing."
    }
  }
}

module "writer" {
  source = "./writer/"
}
