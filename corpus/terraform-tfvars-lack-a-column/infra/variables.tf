variable "password" {
  sensitive = true
}

variable "columns" {
  type    = list(string)
  default = ["public\\.orders\\..*"]
}

locals {
  prefix = "shop"
}
