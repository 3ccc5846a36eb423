use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    #[tf(block)]
    action: Action,
}

#[derive(Block)]
struct Action {
    #[tf(block)]
    fallback: Box<Rule>,
}

fn main() {}
