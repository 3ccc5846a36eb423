use iac_core::prelude::*;

fn main() {
    let stack = App::new().stack("main");
    stack.add_each("all", [1, 2], |_, _| TerraformData::builder());
}
