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

type Next = Box<Link>;

#[derive(Block)]
struct Link {
    #[tf(computed)]
    next: Next,
}

fn main() {}
