use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    timeout: Option<std::time::Duration>,
}

fn main() {}
