use iac_core::prelude::*;

#[derive(Resource)]
#[tf(resource = "example_rule")]
struct Rule {
    port: u16,
}

fn main() {}
