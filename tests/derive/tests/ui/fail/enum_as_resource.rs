use iac_core::prelude::*;

#[derive(Resource)]
#[tf(resource = "example_rule", provider = "example/example")]
enum Rule {
    Allow,
}

fn main() {}
