use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    #[tf(computed, required)]
    id: String,
}

fn main() {}
