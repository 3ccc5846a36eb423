use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    #[tf(sensitive, sensitive)]
    token: String,
}

fn main() {}
