use iac_core::prelude::*;

#[derive(Resource)]
#[tf(provider = "example/example")]
struct Rule {
    port: u16,
}

fn main() {}
