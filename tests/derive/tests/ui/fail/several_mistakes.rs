use iac_core::prelude::*;

#[derive(Resource)]
#[tf(resource = "example_rule", provider = "example")]
struct Rule {
    #[tf(required)]
    port: Option<u16>,
    #[tf(set)]
    name: String,
    #[tf(min_items = 3, max_items = 2)]
    hosts: Vec<String>,
}

fn main() {}
