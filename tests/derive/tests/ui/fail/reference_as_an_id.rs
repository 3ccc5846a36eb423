use iac_core::prelude::*;

fn main() {
    let stack = App::new().stack("main");
    let name = stack.variable::<String>("name").value();
    stack.add(name, TerraformData::builder());
}
