use iac_core::prelude::*;

#[derive(Enum)]
enum Action {
    Allow,
    Redirect(String),
}

fn main() {}
