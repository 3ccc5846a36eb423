use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    port: u16,
    #[tf(rename = "port")]
    other_port: u16,
}

fn main() {}
