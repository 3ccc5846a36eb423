use iac_core::prelude::*;

#[derive(Block)]
struct Rule {
    #[tf(requird)]
    ports: Vec<u16>,
    #[tf(optional)]
    note: Option<String>,
}

// The rest of the derive is still there, so using it adds no error.
fn main() {
    let _ = Rule::builder().ports([80]).note("web");
}
