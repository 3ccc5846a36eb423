use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    #[tf(min_items = "many", sensitive = true)]
    ports: Vec<u16>,
}

fn main() {}
