use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    #[tf(block)]
    port: u16,
}

fn main() {}
