use iac_core::prelude::*;

#[derive(Block)]
struct Role {
    policy: Option<String>,
}

fn main() {
    let _ = Role::builder().policy(value!({ "Statement": [] }));
}
