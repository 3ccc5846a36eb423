use iac_core::prelude::*;

struct Limits {
    cpu: u32,
}

#[derive(Block)]
struct Task {
    #[tf(block)]
    limits: Option<Limits>,
}

fn main() {}
