variable "untyped" {}

variable "untyped_default" {
  default = ["a", 1]
}

variable "anything" {
  type    = any
  default = { port = 80, tags = ["x"] }
}

variable "unified" {
  description = "The engine makes text of all its values"
  type        = map(any)
  default     = { port = 80, name = "web" }
}

variable "pair" {
  type    = tuple([string, number])
  default = [1, "2"]
}

variable "services" {
  description = <<-TEXT
    One for each port.

    1. A "quoted" ${"word"}, and a \ too.
  TEXT
  type = map(object({
    # Where it listens.
    port    = number
    public  = optional(bool)
    weight  = optional(number, 1.5)
    aliases = optional(list(string), [])
    zones   = optional(set(string))
    type    = optional(string, "http")
    probe   = optional(object({ path = optional(string, "/"), extra = optional(list(any)) }), {})
  }))

  validation {
    condition     = alltrue([for service in var.services : service.port > 0])
    error_message = "A port must be positive."
  }
}

variable "share" {
  type     = number
  default  = 60 * 60
  nullable = false
}

variable "password" {
  type      = string
  default   = "correct horse"
  sensitive = true
}

variable "maybe" {
  type    = list(string)
  default = null
}

variable "from_auto_file" {
  type = string
}
