variable "on" {
  type    = bool
  default = true
}

variable "names" {
  type    = list(string)
  default = ["a"]
}

variable "zones" {
  type    = set(string)
  default = ["z2", "z1"]
}

variable "ports" {
  type    = map(string)
  default = { http = "80" }
}

variable "server" {
  type    = object({ name = string, size = optional(number), disks = list(object({ gb = number })) })
  default = { name = "web", disks = [{ gb = 10 }, { gb = 20 }] }
}

variable "anything" {
  type    = any
  default = { flag = true, items = [{ id = 1 }, { id = "two" }] }
}

resource "terraform_data" "conditionals" {
  triggers_replace = [
    var.on ? 80 : "x",
    var.on ? var.names : [],
    var.on ? [] : var.zones,
    var.on ? { port = 80 } : { port = "http" },
    var.anything.flag ? var.anything.items : null,
    var.server.size != null ? var.server.size : 7 / 2,
    !var.on ? null : var.server,
  ]
}

resource "terraform_data" "comparisons" {
  triggers_replace = [var.names == ["a"], var.names != ["a"], "a" == var.names[0], contains([["a"]], var.names), contains(var.zones, "z1"), 1 == "1"]
}

resource "terraform_data" "fallbacks" {
  triggers_replace = [
    try(var.names[3], null),
    try(var.anything.missing, var.names[3], 5),
    try(var.ports.https, 443),
    lookup(var.ports, "https", 443),
    lookup(var.server, "size", 3),
    lookup(var.server, "colour", "none"),
    lookup(var.ports, "http"),
    merge(var.server, { size = 2 }),
    merge([var.ports, { ssh = 22 }]...),
    coalesce("", 80, "x"),
    concat([var.names, ["b"]]...),
    concat([for name in var.names : var.names]...),
  ]
}

resource "terraform_data" "splats" {
  triggers_replace = [var.server.disks[*].gb, var.server[*].name, var.server.size[*], var.anything.items.*.id, var.server.disks.*.gb[0], [var.server][*].disks[*].gb]
}

resource "terraform_data" "texts" {
  triggers_replace = [
    replace("a1b22", "/[0-9]+/", "-"),
    replace("a/x/b", var.on ? "/x/" : "y", "-"),
    replace("a.b", ".", "-"),
    format("%s-%03d", var.server.name, "7"),
    join(",", var.zones),
    1e3, 0.1, 12345678901234567890, 0.12345678901234567890123, -2 * (3 - length(var.names)) % 4,
  ]
}

resource "random_integer" "converted" {
  min  = "1"
  max  = var.ports.http
  seed = length(var.names)
  keepers = {
    flag  = var.on
    count = 3
    any   = var.anything.items[0].id
  }
}
