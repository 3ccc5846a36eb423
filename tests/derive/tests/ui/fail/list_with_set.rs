use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    #[tf(list, set)]
    ports: Vec<u16>,
}

fn main() {}
