terraform {
  backend "local" {
    path = "state/own.tfstate"
  }
}

variable "size" {
  type    = number
  default = 1
}

resource "terraform_data" "release" {
  input = var.size
}

resource "terraform_data" "server" {
  count = 1
  input = { at = timestamp(), host = "127.0.0.1" }

  provisioner "local-exec" {
    command     = "echo ${self.id} ${count.index} > created.txt"
    environment = { SIZE = var.size }
    on_failure  = continue
  }

  provisioner "local-exec" {
    when    = destroy
    command = "echo gone"
  }

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [input["at"]]
    replace_triggered_by  = [terraform_data.release.output]

    postcondition {
      condition     = self.output.host != ""
      error_message = "It has no host."
    }
  }
}

resource "terraform_data" "remote" {
  count = 0

  connection {
    type = "ssh"
    host = self.id
    port = "22"
  }

  provisioner "remote-exec" {
    inline = ["true"]
  }

  provisioner "file" {
    content     = "x"
    destination = "C:/x"

    connection {
      type = "winrm"
      host = "127.0.0.1"
    }
  }
}

resource "random_pet" "drifting" {
  keepers = { at = timestamp() }

  lifecycle {
    ignore_changes = all
  }
}

resource "random_integer" "adopted" {
  min = 1
  max = 9
}

import {
  to = random_integer.adopted
  id = "5,1,9"
}

resource "random_integer" "several" {
  for_each = { a = 2, b = 3 }
  min      = 1
  max      = 9
}

import {
  for_each = { a = 2, b = 3 }
  to       = random_integer.several[each.key]
  id       = "${each.value},1,9"
}

moved {
  from = terraform_data.old
  to   = terraform_data.server[0]
}

removed {
  from = terraform_data.gone
}

check "size" {
  assert {
    condition     = terraform_data.release.output > 0
    error_message = "The size is ${var.size}."
  }
}
