terraform {
  backend "s3" {
    region         = "us-east-1"
    use_path_style = true
  }

  provider_meta "aws" {
    user_agent = ["example/1.0"]
  }
}

provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true

  default_tags {
    tags = { Folder = basename(abspath(path.root)) }
  }
}

variable "open_ports" {
  type    = list(number)
  default = []
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

# With no block, `ingress` is unset, and the rule below stays.
resource "aws_security_group" "shared" {
  vpc_id = aws_vpc.main.id

  dynamic "ingress" {
    for_each = var.open_ports
    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = ["10.0.0.0/8"]
    }
  }
}

resource "aws_vpc_security_group_ingress_rule" "ssh" {
  security_group_id = aws_security_group.shared.id
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_ipv4         = "10.1.0.0/16"
}

resource "aws_security_group" "web" {
  vpc_id = aws_vpc.main.id

  egress {
    from_port   = 0
    to_port     = 0
    protocol    = -1
    cidr_blocks = ["0.0.0.0/0"]
  }

  dynamic "ingress" {
    for_each = { http = 80, https = 443 }
    content {
      description = ingress.key
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      self        = true
    }
  }
}

resource "aws_launch_template" "web" {
  metadata_options {
    http_tokens = "required"
  }

  dynamic "tag_specifications" {
    for_each = toset(["instance", "volume"])
    content {
      resource_type = tag_specifications.value
      tags          = { Key = tag_specifications.key }
    }
  }

  tag_specifications {
    resource_type = "network-interface"
    tags          = { Last = true }
  }
}

output "options" {
  value = [aws_launch_template.web.metadata_options[0].http_tokens, length(aws_launch_template.web.metadata_options), aws_launch_template.web.metadata_options[*].http_tokens]
}
