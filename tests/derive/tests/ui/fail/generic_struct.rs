use iac_core::prelude::*;

#[derive(Block)]
struct Rule<T> {
    port: T,
}

fn main() {}
