use iac_core::prelude::*;

fn main() {
    let stack = App::new().stack("main");
    let all = stack.add_each("all", ["a"], |_, _| TerraformData::builder());
    stack.output("id", all.id());
}
