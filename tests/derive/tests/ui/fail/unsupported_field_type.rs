use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    range: (u16, u16),
    name: &'static str,
    port: Expr<Number>,
}

fn main() {}
