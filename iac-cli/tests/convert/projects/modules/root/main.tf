provider "random" {}

provider "random" {
  alias = "other"
}

module "site" {
  source   = "./modules/site"
  for_each = toset(["blue", "green"])

  name  = each.key
  pages = [{ title = "home" }, { title = "about", order = "2", tags = ["x"] }]

  providers = {
    random       = random
    random.names = random.other
  }
}

module "spare" {
  source = "./modules/page"
  count  = 1

  title      = 404
  depends_on = [module.site]
}

# These two feed each other.
module "left" {
  source = "./modules/relay"
  first  = "left"
  second = module.right.first
}

module "right" {
  source = "./modules/relay"
  first  = module.left.first
  second = "right"
}

module "shared" {
  source = "../shared"
  rules  = { ssh = { port = 22 }, web = { port = 80, open = true } }
}

module "fetched" {
  source = "git::file://REPOSITORY"
  rules  = {}
}

resource "terraform_data" "outputs" {
  triggers_replace = [{ for name, site in module.site : name => site.titles }, module.site["blue"].pet, module.spare[*].title, module.left.second, module.right, module.shared.ports.ssh, module.fetched.ports]
}
