use iac_core::prelude::*;

#[derive(Block)]
struct Rule(u16, u16);

fn main() {}
