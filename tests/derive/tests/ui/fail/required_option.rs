use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    #[tf(required)]
    port: Option<u16>,
}

fn main() {}
